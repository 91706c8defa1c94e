//! A sequence of writes gets the same answers before and after redaction.

use super::{config_map, leaks, redacted, secret, text_of};
use crate::manifests::Input;
use crate::redact::{redact, redact_with};
use crate::request::Method::{self, Apply, JsonPatch, KubectlApply, MergePatch};
use crate::request::Request;

/// For each write: the status code of a refusal, or whether anything changed and who owns what.
fn replay(writers: &[(Method, &str)], bodies: &[Input]) -> Vec<String> {
    let mut live = None;
    let verdicts = writers.iter().zip(bodies).map(|((method, manager), body)| {
        let mut request = Request::new(*method, body.clone());
        request.options.manager = Some((*manager).into());
        request.live = live.clone().map(Input::Value);
        let Ok(outcome) = request.run() else {
            return "unusable".into();
        };
        match outcome.result {
            Err(status) => status.code.to_string(),
            Ok(object) => {
                let is_same = live.replace(object.clone()).as_ref() == Some(&object);
                format!("{is_same} {}", object["metadata"]["managedFields"])
            }
        }
    });
    verdicts.collect()
}

#[test]
fn verdicts_are_the_same() {
    let plain = secret("  annotations: {note: kept}\nstringData: {a: hunter2}");
    let encoded = secret("data: {a: aHVudGVyMg==}");
    let test = r#"[{"op": "test", "path": "/data/a", "value": "aHVudGVyMg=="},
                   {"op": "test", "path": "/metadata/annotations/note", "value": "kept"}]"#;
    let copy = config_map("a", "hunter2");
    let sequences: [&[(Method, &str, &str)]; 3] = [
        &[
            (KubectlApply, "a", &plain),
            (KubectlApply, "a", &plain),
            (Apply, "b", &encoded),
            (Apply, "c", &secret("data: {a: b3RoZXI=}")),
            (JsonPatch, "d", test),
            (MergePatch, "d", "stringData: {a: hunter2}"),
            (MergePatch, "d", "data: {a: null}"),
        ],
        &[
            (Apply, "a", &secret("data: {a: hunter2}")),
            (Apply, "a", &secret("stringData: {a: 73519}")),
            (Apply, "a", &secret("stringData: {a: true}")),
            (Apply, "a", &secret("  stringData: {a: hunter2}")),
            (Apply, "a", &secret("stringData: {a: hunter2")),
            (KubectlApply, "a", &(plain.clone() + &copy)),
        ],
        &[
            (KubectlApply, "a", &copy),
            (MergePatch, "b", "data: {mode: hunter2}"),
            (MergePatch, "b", "data: {other: fast}"),
            (Apply, "c", &format!("{plain}---\n{copy}  other: fast\n")),
            (Apply, "d", &config_map("a", "hunter2!")),
        ],
    ];
    for steps in sequences {
        let writers: Vec<_> = steps
            .iter()
            .map(|(method, manager, _)| (*method, *manager))
            .collect();
        let bodies: Vec<Input> = steps.iter().map(|(.., body)| Input::from(*body)).collect();
        let shared = redact(&bodies).inputs;
        assert!(
            !shared.iter().any(|input| leaks(&text_of(input))),
            "{shared:?}"
        );
        assert_eq!(
            replay(&writers, &shared),
            replay(&writers, &bodies),
            "{shared:?}"
        );
    }
}

#[test]
fn a_patch_is_redacted_unless_it_is_for_another_kind() {
    let chart = format!(
        "{}---\n{}",
        config_map("a", "b"),
        secret("data: {pw: YQ==}")
    );
    let (config_map, secret) = (config_map("a", "b"), secret(""));
    let cases = [
        ("", None, "data: {mode: fast}", true),
        ("", None, "[{op: add, path: /data/mode, value: fast}]", true),
        ("", None, "{metadata: {name: a}, data: {new: fast}}", true),
        ("", None, "spec: {mode: fast}", true),
        ("", Some("ConfigMap"), "data: {new: fast}", true),
        (&config_map, None, "data: {new: fast}", true),
        ("", None, "data: {new: fast}", false),
        ("", Some("Secret"), "data: {mode: fast}", false),
        ("", Some("ConfigMap"), "data: {pw: fast}", false),
        ("", Some("ConfigMap"), "stringData: {new: fast}", false),
        (&secret, None, "data: {mode: fast}", false),
    ];
    for (live, picked, patch, is_kept) in cases {
        let inputs = [live, &chart, patch].map(Input::from);
        let shared = text_of(&redact_with(&inputs, picked, &mut []).inputs[2]);
        assert_eq!(shared.contains("fast"), is_kept, "{patch}: {shared}");
    }
    assert_ne!(redacted(["data: {new: fast}"]), ["data: {new: fast}"]);
}
