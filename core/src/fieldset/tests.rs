use std::collections::BTreeSet;

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use super::*;
use crate::{text::parse_json, value::Value};

fn element() -> impl Strategy<Value = Element> {
    let scalar = || {
        prop_oneof![
            (0..3).prop_map(Value::from),
            "[a<\"é]{0,1}".prop_map(Value::from),
            Just(Value::Float(0.5))
        ]
    };
    prop_oneof![
        4 => "[ab.:]{0,1}".prop_map(|name| Element::Field(name.into())),
        2 => vec(("[kp]", scalar()), 1..3).prop_map(|key| Element::Key(key.into_iter().map(|(k, v)| (k.into(), v)).collect())),
        1 => scalar().prop_map(Element::Value),
        1 => (0..2i64).prop_map(Element::Index),
    ]
}

fn paths() -> impl Strategy<Value = BTreeSet<Path>> {
    vec(vec(element(), 1..4).prop_map(Path), 0..24).prop_map(BTreeSet::from_iter)
}

fn set<'a>(paths: impl IntoIterator<Item = &'a Path>) -> FieldSet {
    paths.into_iter().cloned().collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn algebra_agrees_with_a_plain_set_of_paths(a in paths(), b in paths()) {
        prop_assert_eq!(&BTreeSet::from_iter(set(&a).paths()), &a);
        prop_assert_eq!(set(&a).union(&set(&b)), set(a.union(&b)));
        prop_assert_eq!(set(&a).intersection(&set(&b)), set(a.intersection(&b)));
        prop_assert_eq!(set(&a).difference(&set(&b)), set(a.difference(&b)));
        let outside = a.iter().filter(|path| !b.iter().any(|root| path.starts_with(root)));
        prop_assert_eq!(set(&a).excluding(&set(&b)), set(outside));
        prop_assert!(b.iter().all(|path| set(&a).contains(path) == a.contains(path)));
    }

    #[test]
    fn fields_v1_round_trips_through_text(paths in paths()) {
        let text = set(&paths).to_fields_v1().to_string();
        prop_assert_eq!(FieldSet::from_fields_v1(&parse_json(&text).unwrap()), Ok((set(&paths), true)));
    }
}

fn decode(json: &str) -> Result<Vec<String>, FieldsError> {
    Ok(FieldSet::from_fields_v1(&parse_json(json).unwrap())?
        .0
        .paths()
        .iter()
        .map(Path::to_string)
        .collect())
}

#[test]
fn members_come_before_deeper_paths() {
    let tree = r#"{"f:a":{"k:{\"p\":1000000,\"n\":\"x\"}":{".":{},"f:v":{}}},"f:b":{"v:true":{}},"f:z":{},"q:later":{}}"#;
    assert_eq!(
        decode(tree).unwrap(),
        [
            ".z",
            r#".a[n="x",p=1e+06]"#,
            r#".a[n="x",p=1e+06].v"#,
            ".b[=true]"
        ]
    );
}

#[test]
fn only_keys_and_values_escape_html() {
    let set = FieldSet::of_path(&[Element::Field("<".into()), Element::Value("<".into())]);
    assert_eq!(
        set.to_fields_v1().to_string(),
        r#"{"f:<":{"v:\"\\u003c\"":{}}}"#
    );
}

#[test]
fn malformed_trees_are_refused() {
    for key in ["", "f", "spec", "k:[1]", "k:{", "i:x", "é"] {
        assert_eq!(
            decode(&format!(r#"{{"{key}":{{}}}}"#)),
            Err(FieldsError::BadKey(key.into()))
        );
    }
    assert_eq!(decode(r#"{"f:a":1}"#), Err(FieldsError::NotAnObject));
}
