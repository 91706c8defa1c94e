mod cluster;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Scenario, Step};
use crate::{Input, InputName, Method, Outcome, Schema, Value};

const FROZEN: &str = include_str!("../version-1.yaml");
const LIVE: &str = "live: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: x}}";
const EDIT: &str = "{op: patch, type: merge, patch: {data: {b: z}}}";

fn parse(text: &str) -> Scenario {
    Scenario::parse(&text.into()).unwrap()
}

fn code(outcome: &Outcome) -> u16 {
    outcome
        .result
        .as_ref()
        .map_or_else(|status| status.code, |_| 200)
}

fn play(head: &str, steps: &[&str]) -> Vec<Outcome> {
    parse(&format!(
        "version: 1\n{head}\nsteps: [{}]",
        steps.join(", ")
    ))
    .replay(true)
    .unwrap()
}

#[test]
fn version_1_plays_as_it_always_has() {
    let scenario = parse(FROZEN);
    assert_eq!(
        (scenario.title.as_str(), scenario.open),
        ("Every key", Some(2))
    );
    let outcomes = scenario.replay(false).unwrap();
    let codes: Vec<u16> = outcomes.iter().map(code).collect();
    assert_eq!(
        codes,
        [409, 200, 409, 200, 200, 422, 415, 200, 200, 409, 200, 200]
    );
    let object = |index: usize| outcomes[index].result.clone().unwrap();
    assert_eq!(
        object(1)["metadata"]["managedFields"].items()[0]["time"].text(),
        "2030-01-02T03:04:05Z"
    );
    assert_eq!(object(10)["spec"].to_string(), r#"{"first":2}"#);
    assert_eq!(
        object(11)["spec"].to_string(),
        r#"{"first":2,"second":2}"#,
        "a read prunes nothing from storage"
    );
}

#[test]
fn a_scenario_survives_its_file_and_its_json() {
    let scenario = parse(FROZEN);
    assert!(scenario.to_yaml().contains("live: |\n  # Kept as text.\n"));
    assert_eq!(parse(&scenario.to_yaml()), scenario);
    assert_eq!(
        serde_json::from_str::<Scenario>(&serde_json::to_string(&scenario).unwrap()).unwrap(),
        scenario
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_kept_verbatim(text in "(\n|\n| |  |\t|\r|```|```yaml|---|kind: A|cat <<EOF|EOF|\\$ kubectl get|# a|\\{\\{ a \\}\\}|[-:'\"\\\\|é😀\u{85}\u{a0}]|a long word that folds){0,16}") {
        let step = Step { note: text.clone(), schema: Some(vec![text.as_str().into()]), ..Step::write(Method::Apply, text.as_str()) };
        let scenario = Scenario {
            title: text.clone(),
            lesson: text.clone(),
            live: Some(text.into()),
            steps: vec![step.clone(), step],
            ..Scenario::default()
        };
        prop_assert_eq!(Scenario::parse(&scenario.to_yaml().into()), Ok(scenario.clone()), "{}", scenario.to_yaml());
        prop_assert_eq!(Scenario::parse(&serde_json::to_string(&scenario).unwrap().into()), Ok(scenario));
    }
}

#[test]
fn a_faulty_file_gets_its_line() {
    for (text, line, words) in [
        ("title: a\nversion: 3\nnovelty: 1", 2, "is of version 3"),
        ("title: a", 1, "begins with `version: 1`"),
        ("version: 1\nstep: []", 2, "has no `step`"),
        ("version: 1\ntitle: 12", 2, "must be a string"),
        ("version: 1\ncache:\n  lag: -1", 3, "whole number"),
        ("version: 1\nsteps: {}", 2, "must be a list"),
        ("version: 1\nsteps:\n- apply", 3, "must be a map"),
        ("version: 1\nsteps:\n- config: {}", 3, "needs an `op`"),
        (
            "version: 1\nsteps:\n- note: a\n  op: delete",
            4,
            "one of `apply`",
        ),
        ("version: 1\nsteps:\n- op: apply", 3, "needs `config`"),
        (
            "version: 1\nsteps:\n- op: apply\n  object: {}",
            4,
            "has no `object`",
        ),
        (
            "version: 1\nsteps:\n- op: patch\n  patch: {}",
            3,
            "needs a `type`",
        ),
        (
            "version: 1\nsteps:\n- op: update\n  object: {}\n  edits: {}",
            5,
            "not both",
        ),
        (
            "version: 1\nsteps:\n- op: apply\n  config: {}\n  now: soon",
            5,
            "RFC 3339",
        ),
        (
            "version: 1\nsteps:\n- op: schema\n  force: true",
            4,
            "has no `force`",
        ),
    ] {
        let error = Scenario::parse(&text.into()).unwrap_err();
        assert_eq!(
            (error.input, error.line),
            (InputName::Scenario, Some(line)),
            "{text}"
        );
        assert!(error.message.contains(words), "{text}: {error}");
    }
}

#[test]
fn a_write_from_an_old_read_is_refused_by_every_method() {
    let object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";
    for write in [
        format!("op: apply, manager: m, config: {object}"),
        format!("op: update, object: {object}"),
        format!("op: kubectlReplace, object: {object}"),
        "op: update, edits: {data: {c: z}}".into(),
        "op: update, edits: [{op: remove, path: /data/a}]".into(),
        "op: patch, type: strategic, patch: {}".into(),
        "op: patch, type: json, patch: []".into(),
    ] {
        let outcomes = play(
            LIVE,
            &[
                EDIT,
                &format!("{{{write}, readAt: 0}}"),
                &format!("{{{write}, readAt: 1}}"),
            ],
        );
        assert_eq!(
            outcomes.iter().map(code).collect::<Vec<_>>(),
            [200, 409, 200],
            "{write}"
        );
    }
}

#[test]
fn edits_keep_the_rest_of_what_was_read() {
    let outcomes = play(
        LIVE,
        &[EDIT, "{op: update, edits: {data: {a: null, c: z}}}"],
    );
    assert_eq!(
        outcomes[1].result.as_ref().unwrap()["data"].to_string(),
        r#"{"b":"z","c":"z"}"#
    );
}

#[test]
fn only_a_spurious_refusal_is_blamed_on_the_cache() {
    for (cache, read_at, expected, findings) in [
        ("{lag: 1, retry: false}", 1, 409, vec!["lagging-cache"]),
        ("{lag: 1, retry: true}", 1, 200, vec!["lagging-cache"]),
        (
            "{lag: 1, retry: false}",
            0,
            409,
            vec!["stale-resource-version"],
        ),
        ("{lag: 2, retry: false}", 1, 200, vec![]),
        ("{lag: 0, retry: false}", 1, 200, vec![]),
    ] {
        let write = format!("{{op: update, edits: {{}}, readAt: {read_at}}}");
        let last = play(&format!("{LIVE}\ncache: {cache}"), &[EDIT, &write]).remove(1);
        let codes: Vec<&str> = last
            .findings
            .iter()
            .map(|finding| finding.code.as_str())
            .collect();
        assert_eq!(
            (code(&last), codes),
            (expected, findings),
            "{cache}, read at {read_at}"
        );
    }
}

#[test]
fn an_object_is_gone_with_its_last_finalizer() {
    let live = "live: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [a/b], \
                deletionTimestamp: '2025-01-01T00:00:00Z'}}";
    let outcomes = play(
        live,
        &[
            "{op: patch, type: merge, patch: {metadata: {finalizers: null}}}",
            EDIT,
        ],
    );
    assert_eq!(outcomes.iter().map(code).collect::<Vec<_>>(), [200, 404]);
}

#[test]
fn a_walk_goes_on_past_a_bad_step_and_a_replay_names_it() {
    let bad = "{op: apply, config: 'a: ['}, {op: update, edits: {}, readAt: 9}, {schema: 'b: 1'}, \
               {schema: ' '}";
    let scenario = parse(&format!("version: 1\n{LIVE}\nsteps: [{bad}, {EDIT}]"));
    let played: Vec<_> = scenario
        .walk(
            &mut |inputs: &[Input]| Schema::load(inputs.to_vec()),
            &|_| false,
        )
        .collect();
    let faults: Vec<_> = played
        .iter()
        .map(|step| step.result.as_ref().err().map(|error| error.input))
        .collect();
    assert_eq!(
        faults,
        [
            Some(InputName::Config),
            Some(InputName::Scenario),
            Some(InputName::Schema),
            None,
            None
        ]
    );
    assert_eq!(played[4].request.as_ref().unwrap().live, scenario.live);
    assert_eq!(
        played[4].result.clone().unwrap().result.unwrap()["data"]["b"],
        Value::from("z")
    );
    assert!(
        scenario
            .replay(false)
            .unwrap_err()
            .message
            .starts_with("In step 1: ")
    );
}
