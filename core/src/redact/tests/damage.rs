//! No value survives, whatever slip has been made in writing its Secret.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{config_map, leaks, redacted, secret};
use crate::manifests::{InputName, Manifest};
use crate::redact::{Secrets, may_hold_secret};

fn secrets() -> Vec<String> {
    let json = r#"{"apiVersion": "v1", "data": {"pw": "aHVudGVyMg=="}, "kind": "Secret"}"#;
    vec![
        secret("stringData:\n  user: me\n  pw: hunter2"),
        secret("stringData: {pw: hunter2}"),
        secret("stringData:\n  pw: |\n    hunter2"),
        secret("  labels:\n    app: web\nstringData:\n  pw: hunter2"),
        secret("  annotations:\n    a: b\ndata:\n  pw: aHVudGVyMg==\ntype: Opaque"),
        secret(&format!(
            "  annotations:\n    copy: '{json}'\ndata: {{pw: aHVudGVyMg==}}"
        )),
        "apiVersion: v1\ndata:\n  pw: aHVudGVyMg==\nkind: Secret\nmetadata:\n  name: db\n".into(),
        json.replace(", ", ",\n  ") + "\n",
    ]
}

fn indented(text: &str, first: &str, margin: &str) -> String {
    format!(
        "{first}{}\n",
        text.trim_end().replace('\n', &format!("\n{margin}"))
    )
}

fn nested(secret: &str, way: usize) -> String {
    let service =
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  type: NodePort\n";
    let holder = |kind: &str, rest: &str| format!("apiVersion: v1\nkind: {kind}\n{rest}\n");
    match way {
        0 => format!("{secret}---\n{service}"),
        1 => format!("{service}---\n{secret}"),
        2 => format!("{secret}---\n{}", config_map("a", "b")),
        3 => holder("List", "items:") + &indented(secret, "- ", "  "),
        4 => holder("Template", "objects:") + &indented(secret, "- ", "  "),
        _ => secret.into(),
    }
}

/// A line that slips out of the string is the ConfigMap's own, so the damage is done beforehand.
fn in_string(text: &str) -> String {
    config_map("a", "|2") + &indented(text, "    ", "    ")
}

#[derive(Clone, Debug)]
enum Slip {
    /// Moves some lines to the right, or to the left.
    Indent {
        from: Index,
        lines: usize,
        by: isize,
    },
    DropSeparator,
    DropSpace(Index),
    Truncate(Index),
    Misspell(&'static str, &'static str),
}

fn slips() -> impl Strategy<Value = Slip> {
    let misspellings = vec![
        ("stringData", "stringdata"),
        ("stringData", "strngData"),
        ("data", "Data"),
        ("Secret", "secret"),
        ("Secret", "Secert"),
        ("kind", "knid"),
        ("metadata", "metdata"),
        ("v1", "core/v1"),
    ];
    let indent = (any::<Index>(), 1..4usize, select(vec![-4, -2, -1, 1, 2, 4]));
    prop_oneof![
        4 => indent.prop_map(|(from, lines, by)| Slip::Indent { from, lines, by }),
        1 => Just(Slip::DropSeparator),
        2 => any::<Index>().prop_map(Slip::DropSpace),
        1 => any::<Index>().prop_map(Slip::Truncate),
        2 => select(misspellings).prop_map(|(right, wrong)| Slip::Misspell(right, wrong)),
    ]
}

fn damaged(text: String, slip: &Slip) -> String {
    match slip {
        Slip::Indent { from, lines, by } => {
            let first = from.index(text.lines().count().max(1));
            let moved = text.lines().enumerate().map(|(number, line)| {
                let by = if (first..first + lines).contains(&number) {
                    *by
                } else {
                    0
                };
                let margin = (line.len() - line.trim_start().len()).saturating_add_signed(by);
                format!("{}{}\n", " ".repeat(margin), line.trim_start())
            });
            moved.collect()
        }
        Slip::DropSeparator => text.replace("---\n", ""),
        Slip::DropSpace(which) => {
            let which = which.index(text.matches(": ").count().max(1));
            let Some((at, _)) = text.match_indices(": ").nth(which) else {
                return text;
            };
            [&text[..=at], &text[at + 2..]].concat()
        }
        Slip::Truncate(at) => text[..at.index(text.len() + 1)].into(),
        Slip::Misspell(right, wrong) => text.replace(right, wrong),
    }
}

fn copies() -> Vec<String> {
    let copies = [
        "hunter2",
        "aHVudGVyMg==",
        "db://me:hunter2@db",
        "b # hunter2",
        "[hunter2",
    ];
    copies.map(|copy| config_map("other", copy)).into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_value_survives_a_slip(
        secret in select(secrets()),
        way in 0..7usize,
        is_in_string in prop::bool::weighted(0.2),
        slips in prop::collection::vec(slips(), 0..3),
        copy in select(copies()),
    ) {
        let text = slips.iter().fold(nested(&secret, way), damaged);
        let text = if is_in_string { in_string(&text) } else { text };
        if leaks(&text) {
            check(&text, &copy)?;
        }
    }
}

fn check(text: &str, copy: &str) -> Result<(), TestCaseError> {
    // A value that is cut short is another value, whose copies are not this one's.
    let is_whole = text.contains("hunter2") || text.contains("aHVudGVyMg==");
    let copy = if is_whole { copy } else { "" };
    prop_assert!(may_hold_secret(text), "it may be quoted:\n{text}");
    for shared in redacted([text, copy]) {
        prop_assert!(!leaks(&shared), "it is shared:\n{text}\nas:\n{shared}");
    }

    let mut secrets = Secrets::default();
    secrets.learn_text(text, crate::text::read(text).ok());
    for input in [text, copy] {
        for object in Manifest::objects(&input.into(), InputName::Input).unwrap_or_default() {
            let masked = secrets.mask(&object.value, None, "").to_string();
            prop_assert!(!leaks(&masked), "it is shown:\n{text}\nas:\n{masked}");
        }
    }
    Ok(())
}
