//! A pod's containers of all three sorts.

use super::volumes::Volumes;
use super::{Pod, env, is_sidecar, mounts, network, probes, resources, restarts, security};
use crate::kinds::names;
use crate::release::Gate;
use crate::validation::common::in_memory;
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

pub(super) fn check(report: &mut Report, pod: &Pod, volumes: &Volumes) {
    let regular = pod.spec.at("containers");
    let init = pod.spec.at("initContainers");
    let ephemeral = pod.spec.at("ephemeralContainers");
    let mut names = Names {
        lists: [&regular, &init, &ephemeral],
        seen: Seen::default(),
    };

    report.require(&regular);
    for (position, container) in regular.items().enumerate() {
        common(report, pod, &container, volumes);
        names.add(report, &container, position);
        probes::check(report, pod, &container);
        restarts::of_container(report, pod, &container);
    }
    network::unique_host_ports(report, &mut regular.items());

    for (position, container) in init.items().enumerate() {
        common(report, pod, &container, volumes);
        restarts::of_init_container(report, pod, &container);
        if !container.at("name").is_blank() || names.seen.has("") {
            names.add(report, &container, regular.len() + position);
        }
        // Each runs alone, and the server checks it as the first of a list of one.
        let first = init.item(0);
        network::unique_host_ports(report, &mut [container.blaming(&first)].into_iter());
        init_container(report, pod, &container);
    }

    let others = regular.len() + init.len();
    for (position, container) in ephemeral.items().enumerate() {
        common(report, pod, &container, volumes);
        untrimmed_image(report, &container);
        names.add(report, &container, others + position);
        if let Some(target) = container.filled("targetContainerName")
            && (names.seen.position(target.text())).is_none_or(|position| position >= others)
        {
            report.not_found(&target);
        }
        ephemeral_container(report, &container);
    }
}

/// The names so far, by their positions in the three lists laid end to end.
struct Names<'a> {
    lists: [&'a Field<'a>; 3],
    seen: Seen<'a>,
}

impl<'a> Names<'a> {
    fn add(&mut self, report: &mut Report, container: &Field<'a>, position: usize) {
        let Some(mut first) = self.seen.repeat(container.value["name"].text(), position) else {
            return;
        };
        for list in self.lists {
            if first < list.len() {
                return report.duplicate(&container.at("name"), &list.item(first).at("name"));
            }
            first -= list.len();
        }
    }
}

fn common(report: &mut Report, pod: &Pod, container: &Field, volumes: &Volumes) {
    report.required_form(&container.at("name"), names::dns_label);
    report.require(&container.at("image"));
    report.required_one_of(
        &container.at("terminationMessagePolicy"),
        &["File", "FallbackToLogsOnError"],
    );
    network::ports(report, &container.at("ports"));
    env::check(report, pod, container);
    mounts::check(report, container, volumes);
    pull_policy(report, &container.at("imagePullPolicy"));
    resources::of_container(report, pod, container);
    security::of_container(report, pod, container);
}

pub(super) fn pull_policy(report: &mut Report, policy: &Field) {
    report.required_one_of(policy, &["Always", "IfNotPresent", "Never"]);
}

/// A template may have such an image, and a Pod may not.
pub(super) fn untrimmed_image(report: &mut Report, container: &Field) {
    let image = container.at("image");
    if image.text().trim().len() != image.text().len() {
        report.invalid(&image, "must not have leading or trailing whitespace");
    }
}

fn init_container(report: &mut Report, pod: &Pod, container: &Field) {
    if is_sidecar(container.value) {
        probes::check(report, pod, container);
    } else {
        report.forbid_all(
            container,
            &[
                "lifecycle",
                "livenessProbe",
                "readinessProbe",
                "startupProbe",
            ],
            "may not be set for init containers without restartPolicy=Always",
        );
    }
    let Some(policies) = container.filled("resizePolicy") else {
        return;
    };
    let old = pod.old["initContainers"].items();
    let resizes = |one: &Value| is_sidecar(one) && !one["resizePolicy"].is_null();
    if !report.is_on(Gate::InPlacePodVerticalScaling) && !old.iter().any(resizes) {
        report.invalid(&policies, "must not be set for init containers");
    }
    let restarts = |policy: &Value| policy["restartPolicy"].text() == "RestartContainer";
    let is_restarted =
        |one: &Value| !is_sidecar(one) && one["resizePolicy"].items().iter().any(restarts);
    if report.release().since(36) && is_restarted(container.value) && !old.iter().any(is_restarted)
    {
        for policy in policies.items().filter(|policy| restarts(policy.value)) {
            let detail = "must not be set to 'RestartContainer' for non-sidecar initContainers";
            report.invalid(&policy.at("restartPolicy"), detail);
        }
    }
}

fn ephemeral_container(report: &mut Report, container: &Field) {
    const DETAIL: &str = "cannot be set for an Ephemeral Container";
    for (name, parts) in [
        ("ports", &["ports"][..]),
        (
            "resources",
            &["resources.limits", "resources.requests", "resources.claims"],
        ),
        ("resizePolicy", &["resizePolicy"]),
        ("restartPolicyRules", &["restartPolicyRules"]),
    ] {
        if parts
            .iter()
            .any(|part| in_memory::is_given(report, &container.at(part)))
        {
            report.forbidden(&container.at(name), DETAIL);
        }
    }
    report.forbid_all(
        container,
        &[
            "restartPolicy",
            "livenessProbe",
            "readinessProbe",
            "startupProbe",
            "lifecycle",
        ],
        DETAIL,
    );
    for mount in container.at("volumeMounts").items() {
        report.forbid_all(&mount, &["subPath", "subPathExpr"], DETAIL);
    }
}
