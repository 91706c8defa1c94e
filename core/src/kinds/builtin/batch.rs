//! The `batch` group.

use super::pod::TEMPLATE;
use super::rule::Rule::{self, Bool, In, Int, Run, Text};
use super::rule::{at, fill, has, inherit};
use super::{Creation, Rules};
use crate::release::Gate;
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[CRON_JOB, JOB];

const JOB_SPEC: &[Rule] = &[
    In("template", TEMPLATE),
    In(
        "podFailurePolicy.rules.onPodConditions",
        &[Run(|on| fill(on, "status", "True"))],
    ),
];

const CRON_JOB: Rules = Rules {
    kind: "CronJob",
    defaults: &[In(
        "spec",
        &[
            Text("concurrencyPolicy", "Allow"),
            Bool("suspend", false),
            Int("successfulJobsHistoryLimit", 3),
            Int("failedJobsHistoryLimit", 1),
            In("jobTemplate.spec", JOB_SPEC),
        ],
    )],
    gated: &[(Gate::WorkloadWithJob, &["spec.jobTemplate.spec.scheduling"])],
    pod_spec: Some("spec.jobTemplate.spec.template.spec"),
    ..Rules::COUNTED
};

const JOB: Rules = Rules {
    kind: "Job",
    defaults: &[
        Run(super::core::borrow_template_labels),
        In(
            "spec",
            &[
                Run(default_by_others),
                Int("parallelism", 1),
                Int("backoffLimit", 6),
                Text("completionMode", "NonIndexed"),
                Text("podReplacementPolicy", "TerminatingOrFailed"),
                Bool("suspend", false),
                Bool("manualSelector", false),
                In("", JOB_SPEC),
            ],
        ),
    ],
    gated: &[(Gate::WorkloadWithJob, &["spec.scheduling"])],
    pod_spec: Some("spec.template.spec"),
    on_create: generate_selector,
    ..Rules::COUNTED
};

fn default_by_others(spec: &mut Value) {
    if !has(spec, "completions|parallelism") {
        spec.set("completions", 1);
    }
    if has(spec, "backoffLimitPerIndex") && !has(spec, "backoffLimit") {
        spec.set("backoffLimit", i32::MAX);
    }
    if has(spec, "podFailurePolicy") && !has(spec, "podReplacementPolicy") {
        spec.set("podReplacementPolicy", "Failed");
    }
}

fn generate_selector(job: &mut Value, creation: &Creation) {
    const UID: &str = "batch.kubernetes.io/controller-uid";
    if job["spec"]["manualSelector"].is_true() {
        return;
    }
    let name = &Value::from(job["metadata"]["name"].text());
    let uid = &job["metadata"]["uid"];
    let labels = [
        ("job-name", name),
        ("batch.kubernetes.io/job-name", name),
        ("controller-uid", uid),
        (UID, uid),
    ];
    let labels = Value::map(labels.map(|(key, value)| (key, value.clone())));
    let (mut template, mut selector) = (
        at(job, "spec.template.metadata").clone(),
        at(job, "spec.selector").clone(),
    );
    inherit(&mut template, "labels", &labels);
    inherit(
        &mut selector,
        "matchLabels",
        &Value::map([(UID, uid.clone())]),
    );
    // A Job without labels has been given the template's very map, so it gets these too.
    if !has(creation.sent, "metadata.labels") {
        job.set_in(&["metadata", "labels"], template["labels"].clone());
    }
    job.set_in(&["spec", "template", "metadata"], template);
    job.set_in(&["spec", "selector"], selector);
}
