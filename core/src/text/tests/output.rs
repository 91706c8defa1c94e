use super::{check, value};
use crate::text::{to_yaml, yaml_lines};

#[test]
fn yaml_looks_like_that_of_kubectl() {
    let (long, words) = ("k".repeat(129), "word ".repeat(16));
    check(
        |text: &str| to_yaml(&value(text)),
        &[
            (
                "nesting",
                "{a: [{b: [[1, 2]], c: {}}, []], d: {e: ~}}",
                "a:\n- b:\n  - - 1\n    - 2\n  c: {}\n- []\nd:\n  e: null\n",
            ),
            (
                "key order",
                "{a10: 1, a9: 1, B: 1, a_: 1, _: 1}",
                "_: 1\nB: 1\na_: 1\na9: 1\na10: 1\n",
            ),
            (
                "other types",
                "['on', '1.10', '', '1:30', '2024-02-29T10:00:00Z']",
                "- \"on\"\n- \"1.10\"\n- \"\"\n- \"1:30\"\n- \"2024-02-29T10:00:00Z\"\n",
            ),
            (
                "indicators",
                r#"['*', "it's: so", '-', --flag, 'a:b', ' a']"#,
                "- '*'\n- 'it''s: so'\n- '-'\n- --flag\n- a:b\n- ' a'\n",
            ),
            (
                "escapes",
                r#"["a\tb", é, 😀, "a \nb"]"#,
                "- \"a\\tb\"\n- é\n- \"\\U0001F600\"\n- \"a \\nb\"\n",
            ),
            (
                "literals",
                r#"["a\n\nb", "a\n", " a\n\n"]"#,
                "- |-\n  a\n\n  b\n- |\n  a\n- |2+\n   a\n\n",
            ),
            ("floats", "[1.5, 1e21, 1e-7]", "- 1.5\n- 1e+21\n- 1e-07\n"),
            (
                "long key",
                &format!("{long}: {{a: 1}}"),
                &format!("? {long}\n: a: 1\n"),
            ),
            (
                "long string",
                &format!("a: {words}end"),
                &format!("a: {}\n  end\n", words.trim_end()),
            ),
        ],
    );
}

#[test]
fn lines_know_what_they_show() {
    let lines = yaml_lines(&value(r#"{a: [{b: "c\n\nd", e: {f: []}}]}"#));
    let lines: Vec<_> = lines
        .iter()
        .map(|line| format!("{} {} {}", line.text, line.location, line.continuation))
        .collect();
    let expected = [
        "a: a false",
        "- b: |- a[0].b false",
        "    c a[0].b true",
        " a[0].b true",
        "    d a[0].b true",
        "  e: a[0].e false",
        "    f: [] a[0].e.f false",
    ];
    assert_eq!(lines, expected);
}
