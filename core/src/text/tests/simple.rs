//! The quick reader is held to the full parser, event by event.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::properties::{strings, values};
use crate::text::adapt::with_ordinary_breaks;
use crate::text::event::{Events, Kind};
use crate::text::refuse::check_characters;
use crate::text::simple::SimpleEvents;
use crate::text::to_yaml;
use crate::text::yaml::YamlEvents;
use crate::value::Value;

/// All that readers take from the events: not empty documents, nor the place of a block's end.
fn described(events: &mut dyn Events) -> Option<Vec<String>> {
    let (mut all, mut are_flow) = (Vec::new(), Vec::new());
    loop {
        let event = events.next().ok()?;
        let what = match &event.kind {
            _ if are_flow.is_empty() && event.is_absent() => continue,
            Kind::Scalar(scalar) => format!("{scalar:?}"),
            Kind::Alias { name, .. } => format!("*{name}"),
            Kind::List { flow } | Kind::Map { flow } => {
                are_flow.push(*flow);
                format!("{} {flow}", matches!(event.kind, Kind::Map { .. }))
            }
            Kind::End => match are_flow.pop() {
                None => return Some(all),
                Some(true) => "bracket".into(),
                Some(false) => {
                    all.push("end".into());
                    continue;
                }
            },
        };
        all.push(format!("{what} {} {:?}", event.anchor, event.place));
    }
}

/// Whether the quick reader takes the text. If it does, it has to agree.
fn is_taken(text: &str) -> bool {
    if check_characters(text).is_err() || with_ordinary_breaks(text).is_some() {
        return false;
    }
    let Some(quick) = described(&mut SimpleEvents::new(text)) else {
        return false;
    };
    let full = described(&mut YamlEvents::new(text, text));
    assert!(Some(quick) == full, "the readers differ on {text:?}");
    true
}

const SAMPLE: &str = r#"---
# Source: a.yaml
a:
  k:{"name":"b"}:
    .: {}
  "c": 'd' # e
  f:
  - --g=h
  - i: []
    j:
  -
    - k
  - - l
  m: |
    n
    # o

  p: q
    r
  ? s
  : t
  u: [v, {w: "x\ty"}]
---
- z
"#;

#[test]
fn what_tools_print_is_taken() {
    assert!(is_taken(SAMPLE));
}

const STARTS: &[&str] = &[
    "", "", "", " ", "  ", "  ", "    ", "- ", "- ", "  - ", "-   ", "? ", ": ", "\t",
];
const KEYS: &[&str] = &[
    "", "a: ", "a: ", "b:", "b:", "\"c\": ", "'d':", "e : ", "é: ", "<<: ", "f:g: ", "-h: ",
];
const VALUES: &[&str] = &[
    "", "", "", "a", "a b ", "a #b", "a#b", "# c", "-", "--", "-1", "a:", "a,]", "{}", "[]", "[a,",
    "b]", "\"a\"", "\"a", "b\"", "'a''b'", "|", "|+", "|2-", ">", "~", "&a", "*a", "!!map", "---",
    "...", "a\t", "a\r",
];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]

    #[test]
    fn printed_values_are_taken(value in values()) {
        prop_assert!(is_taken(&to_yaml(&Value::map([("a", value)]))));
    }

    #[test]
    fn any_lines_are_left_or_read_alike(
        lines in vec((select(STARTS), select(KEYS), select(VALUES)), 40),
        end in select(&["", "\n"][..]),
    ) {
        // Only the lines that it takes stay, or few texts would get past their second.
        let mut text = String::new();
        for (start, key, value) in lines {
            let longer = format!("{text}{start}{key}{value}");
            if is_taken(&format!("{longer}{end}")) {
                text = longer + "\n";
            }
        }
    }

    #[test]
    fn damaged_text_is_left_or_read_alike(insertions in vec((any::<Index>(), strings(3)), 1..3)) {
        let mut text = SAMPLE.to_owned();
        for (index, piece) in insertions {
            let at = index.index(text.len() + 1);
            text.insert_str(if text.is_char_boundary(at) { at } else { 0 }, &piece);
        }
        is_taken(&text);
    }
}
