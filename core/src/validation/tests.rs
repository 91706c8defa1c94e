//! A validator that reads a misspelt field would find it unset, and pass it in silence. So every
//! name in their source is looked up in the built-in table.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex_lite::Regex;

const TABLE: &str = include_str!("../release/builtin.table");

/// Each way to name fields, up to its last literal.
const READS: &str = concat!(
    r#"\.(?:at|get|filled)\(\s*"[^"]*"|"#,
    r#"[\w\])](?:\["[^"]*"\])+|"#,
    r#"(?:require_all|forbid_all|all_non_negative|clash_among|union|unique_by)\([^\[;{]*\[[^\]]*\]"#,
);

fn names_in(source: &str) -> Vec<&str> {
    let (reads, literal) = (
        Regex::new(READS).unwrap(),
        Regex::new(r#""[^"]*""#).unwrap(),
    );
    let literals = (reads.find_iter(source)).flat_map(|read| literal.find_iter(read.as_str()));
    let paths = literals.map(|found| found.as_str().trim_matches('"'));
    // The keys of well-known labels and annotations have a slash, and are no fields.
    (paths.filter(|path| !path.contains('/')))
        .flat_map(|path| path.split('.'))
        .collect()
}

fn unknown_names(folder: &Path, known: &BTreeSet<&str>) -> Vec<String> {
    let mut unknown = Vec::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            unknown.extend(unknown_names(&path, known));
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let names = names_in(&source)
            .into_iter()
            .filter(|name| !known.contains(name));
        unknown.extend(names.map(|name| format!("{}: {name}", path.display())));
    }
    unknown
}

#[test]
fn every_field_that_a_validator_reads_is_in_the_table() {
    let fields = TABLE.lines().filter_map(|line| line.strip_prefix(' '));
    let known = fields.filter_map(|field| field.split(' ').next()).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/validation");
    for folder in ["builtin", "common"] {
        assert_eq!(unknown_names(&root.join(folder), &known), [""; 0]);
    }
}

#[test]
fn each_way_to_name_a_field_is_seen() {
    let source = r#"a.at("b.c"); a.value["d"]["e"]; report.require_all(&a, &["f", "g"]); h("i")"#;
    assert_eq!(names_in(source), ["b", "c", "d", "e", "f", "g"]);
}
