use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::value;
use crate::text::{
    Editor, Format, Parse, Source, TextEdit, apply_edits, edit, read, to_yaml, yaml_lines,
};
use crate::value::{Location, Value};

const PIECES: &[&str] = &[
    " ",
    " ",
    "\n",
    "\n",
    "\t",
    "\r",
    ":",
    ": ",
    "#",
    "-",
    "- ",
    "?",
    "'",
    "\"",
    "\\",
    "[",
    "]",
    "{",
    "}",
    ",",
    "&a ",
    "*a",
    "!",
    "|",
    ">",
    "%",
    "<<",
    "---",
    "...",
    "```",
    "$ ",
    "~",
    "no",
    "0",
    "1",
    ".",
    "_",
    "e",
    "kind: ",
    "Name:  ",
    "é",
    "😀",
    "\u{a0}",
    "\u{85}",
    "\u{2028}",
    "\u{feff}",
    "\0",
    "a long run of words that takes a string well past the column at which it folds",
];

pub(super) fn strings(most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => select(PIECES).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

pub(super) fn values() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        6 => strings(6).prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::Int),
        1 => any::<f64>().prop_map(|number| if number.is_finite() { Value::number(number) } else { Value::Null }),
        1 => select(vec![Value::Null, true.into()]),
    ];
    leaf.prop_recursive(4, 24, 4, |inner| {
        let member = (strings(4).prop_map(Into::into), inner.clone());
        prop_oneof![
            vec(inner, 0..4).prop_map(Value::from),
            vec(member, 0..4).prop_map(|members| Value::Map(members.into_iter().collect()))
        ]
    })
}

/// Every place in the value, and a free one in each container.
fn places(value: &Value, here: Location, found: &mut Vec<Location>) {
    value
        .entries()
        .iter()
        .for_each(|(key, member)| places(member, here.key(key), found));
    value
        .items()
        .iter()
        .enumerate()
        .for_each(|(index, item)| places(item, here.index(index), found));
    found.extend(value.as_map().map(|_| here.key("new")));
    found.extend(value.as_list().map(|list| here.index(list.len())));
    found.push(here);
}

fn places_in(value: &Value) -> Vec<Location> {
    let mut found = Vec::new();
    places(value, Location::default(), &mut found);
    found
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn yaml_reads_back(original in values()) {
        prop_assert_eq!(&value(&to_yaml(&original)), &original);
        let commented = yaml_lines(&original).into_iter().map(|line| line.text + if line.continuation { "\n" } else { " # c\n" });
        prop_assert_eq!(&value(&commented.collect::<String>()), &original);
    }

    #[test]
    fn edits_give_the_edited_value_and_keep_the_rest(
        inner in values(),
        layout in 0..4,
        members in 2..4usize,
        choices in vec((any::<Index>(), 0..3, values(), strings(3)), 1..4),
    ) {
        let original = Value::map([("a", Value::Int(1)), ("b", inner.clone()), ("c", Value::Null)].into_iter().take(members));
        // The extra spaces would not survive if the document were written anew.
        let (text, mark) = match layout {
            0 => (to_yaml(&original), "a:   1"),
            1 => (to_yaml(&original).replace('\n', "\r\n"), "a:   1"),
            2 => (original.to_string(), "\"a\":   1"),
            _ => (serde_json::to_string_pretty(&original)?, "\"a\":   1"),
        };
        let text = text.replacen(&mark.replace("   ", if layout == 2 { "" } else { " " }), mark, 1);
        let mut targets = Vec::new();
        places(&inner, super::at("b"), &mut targets);
        let edits: Vec<_> = choices.into_iter().enumerate().map(|(number, (index, kind, new, name))| match (kind, index.get(&targets).clone()) {
            (0, place) => TextEdit::Set(place, new),
            (1, place) => TextEdit::Remove(place),
            (_, place) => TextEdit::RenameKey(place, format!("{name}z{number}").into()),
        }).collect();
        let edited = edit(&text, 0, &edits).unwrap_or_default();
        prop_assert_eq!(value(&edited), apply_edits(&original, &edits));
        prop_assert!(edited.contains(mark), "{text:?} became {edited:?}");
        prop_assert_eq!(read(&edited)?[0].format, if layout < 2 { Format::Yaml } else { Format::Json });
    }

    #[test]
    fn a_pass_over_json_finds_what_its_whole_outline_does(original in values(), is_pretty: bool) {
        let original = Value::list([original]);
        let text = if is_pretty { serde_json::to_string_pretty(&original)? } else { original.to_string() };
        let (whole, parse) = (Source::new(&text), Parse::of(text.as_str().into()).unwrap());
        for place in places_in(&original) {
            let source = Editor::new(parse.clone()).source(&text);
            prop_assert_eq!(source.nearest(0, &place), whole.nearest(0, &place));
            prop_assert_eq!(source.written(0, &place), whole.written(0, &place));
        }
    }

    #[test]
    fn any_text_is_refused_or_can_be_located_and_edited(
        sample in select(&[
            "a: &a\n  b: [1, {c: d}] # e\nf:\n- *a\n- <<: *a\n  ? g\n  : |\n    h\n-\n",
            "{\"a\": [1, \"b\"],\n \"c\": {}}",
            "$ cat <<E\n a: 'b\n  c'\n ---\n [d: e, f]\nE\n",
            "",
        ][..]),
        insertions in vec((any::<Index>(), strings(4)), 0..3),
    ) {
        let mut text = sample.to_owned();
        for (index, piece) in insertions {
            let at = index.index(text.len() + 1);
            text.insert_str(if text.is_char_boundary(at) { at } else { 0 }, &piece);
        }
        let source = Source::new(&text);
        for (index, document) in read(&text).unwrap_or_default().iter().enumerate() {
            for place in places_in(&document.value) {
                prop_assert_eq!(source.span(index, &place).is_some(), document.value.at(&place).is_some());
                for change in [TextEdit::Set(place.clone(), value("[a]")), TextEdit::Remove(place.clone())] {
                    let is_edited = edit(&text, index, std::slice::from_ref(&change)).is_some();
                    prop_assert!(is_edited || text.contains(['\u{85}', '\u{2028}']), "{text:?} {change:?}");
                }
            }
        }
    }
}
