//! The `batch` group.

use super::check::{Check, Report};
use super::pod::{SPEC_CHECKS, TEMPLATE};
use super::rule::Rule::{self, Bool, In, Int, Run, Text};
use super::rule::{at, fill, has, inherit, keep};
use super::{Before, Creation, Rules, selector};
use crate::release::Gate;
use crate::value::{Trail, Value};
use Check::{Immutable, Required};

pub(super) const KINDS: &[Rules] = &[CRON_JOB, JOB];

const JOB_SPEC: &[Rule] = &[
    In("template", TEMPLATE),
    In(
        "podFailurePolicy.rules.onPodConditions",
        &[Run(|on| fill(on, "status", "True"))],
    ),
];

const POD_CHECKS: Check = Check::In(
    "template.spec",
    &[
        Check::In("", SPEC_CHECKS),
        Check::If(
            "restartPolicy",
            "Always",
            &[Check::Run(|report, _, here| {
                report.required(
                    &here.key("restartPolicy"),
                    r#"valid values: "OnFailure", "Never""#,
                );
            })],
        ),
    ],
);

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
    checks: &[Check::In(
        "spec",
        &[
            Required("schedule", ""),
            Check::In("jobTemplate.spec", &[POD_CHECKS]),
        ],
    )],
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
    checks: &[
        Check::In(
            "spec",
            &[
                POD_CHECKS,
                Required("selector", ""),
                Check::Run(selector::finds_template),
            ],
        ),
        Check::Update(check_update),
        Immutable("spec.selector"),
        Immutable("spec.completionMode"),
        Immutable("spec.podFailurePolicy"),
        Immutable("spec.backoffLimitPerIndex"),
        Immutable("spec.managedBy"),
        Immutable("spec.successPolicy"),
    ],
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
    let (name, uid) = (&job["metadata"]["name"], &job["metadata"]["uid"]);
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

fn check_update(report: &mut Report, new: &Value, before: &Before) {
    let (spec, old) = (&new["spec"], before.old);
    if spec["completionMode"].text() != "Indexed" {
        report.check(&[Immutable("spec.completions")], new, &Trail::Root);
    } else if has(spec, "completions") && spec["completions"] != spec["parallelism"] {
        report.immutable(
            "spec.completions",
            "spec.completions",
            "can only be modified in tandem with spec.parallelism",
        );
    }
    // A Job that was suspended before it ever started may still change where its pods go.
    let mut allowed = old.clone();
    if old["spec"]["suspend"].is_true() && !has(old, "status.startTime") {
        for key in ["labels", "annotations"] {
            keep(&mut allowed, new, &["spec", "template", "metadata", key]);
        }
        for key in ["nodeSelector", "tolerations", "schedulingGates"] {
            keep(&mut allowed, new, &["spec", "template", "spec", key]);
        }
        let affinity = ["spec", "template", "spec", "affinity", "nodeAffinity"];
        keep(&mut allowed, new, &affinity);
        if [new, &allowed]
            .iter()
            .all(|job| at(job, "spec.template.spec.affinity").entries().is_empty())
        {
            keep(&mut allowed, new, &affinity[..4]);
        }
    }
    if (Before {
        old: &allowed,
        ..*before
    })
    .differs(new, "spec.template")
    {
        report.check(&[Immutable("spec.template")], new, &Trail::Root);
    }
}
