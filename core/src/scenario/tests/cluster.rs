use super::{code, parse};
use crate::{Outcome, Scenario, Value, WriteEffect};

const FROZEN: &str = include_str!("../version-2.yaml");

fn play(steps: &[String]) -> Vec<Outcome> {
    parse(&format!("version: 2\nsteps: [{}]", steps.join(", ")))
        .replay(true)
        .unwrap()
}

fn config_map(name: &str, mode: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{mode: {mode}}}}}"
    )
}

fn names(outcome: &Outcome) -> Vec<&str> {
    let objects = outcome.result.as_ref().unwrap()["items"].items();
    objects
        .iter()
        .map(|object| object["metadata"]["name"].text())
        .collect()
}

fn says(outcome: &Outcome, code: &str, words: &str) -> bool {
    outcome
        .findings
        .iter()
        .any(|finding| finding.code == code && finding.message.contains(words))
}

#[test]
fn version_2_plays_as_it_always_has() {
    let outcomes = parse(FROZEN).replay(true).unwrap();
    assert_eq!(
        outcomes.iter().map(code).collect::<Vec<_>>(),
        [200, 200, 409, 409, 200]
    );
    assert_eq!(names(&outcomes[0]), ["a", "b", "gone"]);
    assert!(says(&outcomes[0], "object-left-behind", "prod/gone"));
    assert_eq!(
        outcomes[1].result.as_ref().unwrap()["data"]["mode"],
        Value::from("safe")
    );
    assert_eq!(outcomes[2].effect, WriteEffect::Refused);
    assert!(says(&outcomes[2], "conflict", "ConfigMap prod/a: "));
    assert!(
        says(&outcomes[2], "object-left-behind", "prod/b"),
        "the first step is what was deployed last"
    );
    assert_eq!(
        names(&outcomes[4]),
        ["a", "b", "c", "gone"],
        "a run that fails keeps what it wrote"
    );
}

#[test]
fn only_a_scenario_that_needs_it_is_written_as_version_2() {
    let scenario = parse(FROZEN);
    assert_eq!(parse(&scenario.to_yaml()), scenario);
    assert!(
        Scenario {
            cluster: false,
            ..scenario
        }
        .to_yaml()
        .starts_with("version: 2\n")
    );
    assert!(
        parse(include_str!("../version-1.yaml"))
            .to_yaml()
            .starts_with("version: 1\n")
    );
}

#[test]
fn a_faulty_step_says_what_it_lacks() {
    for (version, step, words) in [
        (
            1,
            "op: deploy, tool: flux, manifests: {}",
            "needs `version: 2`",
        ),
        (
            1,
            "op: patch, type: merge, patch: {}, target: a",
            "needs `version: 2`",
        ),
        (2, "op: deploy, manifests: {}", "needs a `tool`"),
        (2, "op: deploy, tool: helm, manifests: {}", "one of `helm3`"),
        (2, "op: deploy, tool: flux", "needs `manifests`"),
        (
            2,
            "op: deploy, tool: flux, manager: a, manifests: {}",
            "has no `manager`",
        ),
        (
            2,
            "op: apply, config: {}, target: a",
            "An object names itself",
        ),
    ] {
        let error = Scenario::parse(&format!("version: {version}\nsteps: [{{{step}}}]").into())
            .unwrap_err();
        assert!(error.message.contains(words), "{step}: {error}");
    }
}

#[test]
fn a_patch_among_several_objects_needs_a_target() {
    let both = format!(
        "{{op: create, object: [{}, {}]}}",
        config_map("a", "x"),
        config_map("b", "x")
    );
    let patch = |target: &str| format!("{{op: patch, type: json, patch: [], {target}}}");
    let outcomes = play(&[
        both.clone(),
        patch("target: ConfigMap b"),
        patch("target: Secret b"),
    ]);
    assert_eq!(
        outcomes.iter().map(code).collect::<Vec<_>>(),
        [200, 200, 404]
    );
    let error = parse(&format!("version: 2\nsteps: [{both}, {}]", patch("")))
        .replay(false)
        .unwrap_err();
    assert!(
        error.message.starts_with("In step 2: This could be for"),
        "{error}"
    );
}

#[test]
fn a_write_is_typed_by_the_crd_in_the_cluster() {
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: \
               {name: taps.example.com}, spec: {group: example.com, scope: Namespaced, names: \
               {kind: Tap, plural: taps}, versions: [{name: v1, served: true, storage: true, \
               schema: {openAPIV3Schema: {type: object, properties: {flow: {type: integer}}}}}]}}";
    let tap = "{apiVersion: example.com/v1, kind: Tap, metadata: {name: a}, flow: much}";
    let outcomes = play(&[
        format!("{{op: create, object: {crd}}}"),
        format!("{{op: create, object: {tap}}}"),
    ]);
    assert_eq!(outcomes.iter().map(code).collect::<Vec<_>>(), [200, 422]);
}

fn helm(tool: &str, flags: &str, manifests: &[(&str, &str)]) -> String {
    let manifests: Vec<_> = manifests
        .iter()
        .map(|(name, mode)| config_map(name, mode))
        .collect();
    format!(
        "{{op: deploy, tool: {tool}, release: shop, {flags} manifests: [{}]}}",
        manifests.join(", ")
    )
}

#[test]
fn helm_goes_on_from_its_last_deployed_revision() {
    let outcomes = play(&[
        helm("helm3", "", &[("a", "x"), ("b", "x")]),
        helm("helm3", "", &[("a", "[1]"), ("c", "x")]),
        helm("helm4", "", &[("a", "x")]),
    ]);
    assert_eq!(
        outcomes
            .iter()
            .map(|outcome| outcome.result.is_ok())
            .collect::<Vec<_>>(),
        [true, false, true]
    );
    assert_eq!(
        names(&outcomes[2]),
        ["a", "c"],
        "what a failed upgrade made is in no later one's old manifests"
    );
}

#[test]
fn helm_4_applies_as_the_last_revision_did_even_if_that_failed() {
    let by_hand =
        "{op: patch, type: merge, manager: admin, patch: {data: {mode: mine}}}".to_owned();
    let upgrade = |flags| helm("helm4", flags, &[("a", "x")]);
    let install = helm("helm3", "", &[("a", "x")]);
    let outcomes = play(&[
        install,
        by_hand.clone(),
        upgrade(""),
        by_hand,
        upgrade("serverSide: true,"),
        upgrade(""),
    ]);
    assert_eq!(
        outcomes.iter().map(code).collect::<Vec<_>>(),
        [200, 200, 200, 200, 409, 409]
    );
}

#[test]
fn flux_prunes_by_the_inventory_of_its_last_step() {
    let kustomization = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, \
                         metadata: {name: apps, namespace: flux-system}, spec: {prune: true, \
                         targetNamespace: prod}, status: {inventory: {entries: []}}}";
    let flux = |name| {
        format!(
            "{{op: deploy, tool: flux, release: apps, manifests: {}}}",
            config_map(name, "x")
        )
    };
    let scenario = parse(&format!(
        "version: 2\nlive: {kustomization}\nsteps: [{}, {}]",
        flux("a"),
        flux("b")
    ));
    assert_eq!(names(&scenario.replay(false).unwrap()[1]), ["b", "apps"]);
}
