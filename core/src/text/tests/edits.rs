use super::{at, check, value};
use crate::text::{TextEdit, edit};

/// Edits the last document. The edits are separated by `;`: `path=value`, `-path`, or `path>name`
/// to rename.
fn edited((text, edits): (&str, &str)) -> String {
    let parse = |edit: &str| match (edit.split_once('='), edit.split_once('>')) {
        (Some((path, new)), _) => TextEdit::Set(at(path), value(new)),
        (_, Some((path, name))) => TextEdit::RenameKey(at(path), name.into()),
        _ => TextEdit::Remove(at(&edit[1..])),
    };
    edit(
        text,
        text.matches("\n---").count(),
        &edits.split(';').map(parse).collect::<Vec<_>>(),
    )
    .unwrap_or_default()
}

#[test]
fn block_yaml_keeps_comments_and_layout() {
    check(
        edited,
        &[
            (
                "scalar",
                ("# c\na:   1 # d\nb: 'x'\n", "a='no';b=z"),
                "# c\na:   \"no\" # d\nb: 'z'\n",
            ),
            (
                "empty value",
                ("a: # c\nb:\n", "a=1;b.c=2"),
                "a: 1 # c\nb:\n  c: 2\n",
            ),
            (
                "scalar to block",
                ("a: 1 # c\nb: 2\n", "a=[{d: 1}]"),
                "a: # c\n- d: 1\nb: 2\n",
            ),
            (
                "block to scalar",
                ("a: # c\n  d: 1\nb: |\n  x\n\n# e\n", "a=1;b=2"),
                "a: 1 # c\nb: 2\n\n# e\n",
            ),
            (
                "literal",
                ("- a: 1\n  b: 2\n", "0.a=\"x\\ny\""),
                "- a: |-\n    x\n    y\n  b: 2\n",
            ),
            (
                "literal before a comment",
                ("a: 1\n  # c\n", "a=\"x\\ny\""),
                "a: \"x\\ny\"\n  # c\n",
            ),
            (
                "missing parents",
                ("a:\n    b: 1 # c\n", "a.d.e=1;a.d.f=2"),
                "a:\n    b: 1 # c\n    d:\n      e: 1\n      f: 2\n",
            ),
            (
                "append",
                ("a:\n  - 1\nb: 2", "a.1=2;a.1={c: 3}"),
                "a:\n  - 1\n  - 2\n  - c: 3\nb: 2",
            ),
            (
                "after kept blank lines",
                ("a: |+ # c\n  x\n\n", "b=1"),
                "a: |+ # c\n  x\n\nb: 1\n",
            ),
            (
                "remove",
                ("a: 1 # c\n# d\nb:\n- 1\n- 2\n- 3\n", "-a;-b.0;-b.2"),
                "# d\nb:\n- 2\n",
            ),
            (
                "remove after a dash",
                ("- a: 1\n  b: 2\n  c: 3 # d\n", "-0.a;-0.b"),
                "- c: 3 # d\n",
            ),
            (
                "add after a removal",
                ("a:\n- 1\n- 2 # c\n# d\n", "-a.1;b=3"),
                "a:\n- 1\nb: 3\n# d\n",
            ),
            (
                "remove the last",
                ("a:\n  b: 1\nc:\n- 1\n# d\n", "-a.b;-c.0"),
                "a: {}\nc: []\n# d\n",
            ),
            (
                "remove a repeated key",
                ("a: 1\nb: 2 # c\na: 3\n", "-a"),
                "b: 2 # c\n",
            ),
            (
                "rename and edit",
                ("a: # c\n  b: 1\n", "a>on;a.b=2"),
                "\"on\": # c\n  b: 2\n",
            ),
            (
                "rename over another",
                ("a: 1 # c\nb: 2\n", "a>b"),
                "b: 1 # c\n",
            ),
            (
                "line ends",
                ("a: 1\r\n---\r\nb: 1\r\n", "c.d=1"),
                "a: 1\r\n---\r\nb: 1\r\nc:\r\n  d: 1\r\n",
            ),
            (
                "fence",
                ("```\n  a: 1\n```\n", "b=2"),
                "```\n  a: 1\n  b: 2\n```\n",
            ),
            (
                "quotation",
                ("> kind: a # c\n", "b=2"),
                "> kind: a # c\n> b: 2\n",
            ),
            ("nothing to do", ("a:  1\n", "-b;c>d"), "a:  1\n"),
        ],
    );
}

#[test]
fn aliases_are_expanded_no_further_than_needed() {
    check(
        edited,
        &[
            (
                "through an alias",
                ("a: &a {b: 1} # c\nd: *a\n", "d.b=2"),
                "a: &a {b: 1} # c\nd:\n  b: 2\n",
            ),
            (
                "merged key",
                ("a: &a {b: 1} # c\nd:\n  <<: *a\n", "d.b=2"),
                "a: &a {b: 1} # c\nd:\n  b: 2\n",
            ),
            (
                "beside a merge",
                ("a: &a {b: 1}\nd:\n  <<: *a\n", "d.e=2"),
                "a: &a {b: 1}\nd:\n  <<: *a\n  e: 2\n",
            ),
            (
                "shared anchor",
                ("x:  1\n---\na: &a {b: 1}\nd: *a\n", "a.b=2"),
                "x:  1\n---\na:\n  b: 2\nd:\n  b: 1\n",
            ),
        ],
    );
}

#[test]
fn flow_yaml_and_json_stay_what_they_are() {
    let pretty = "{\n\t\"a\": 1,\n\t\"b\": 2\n}\n";
    check(
        edited,
        &[
            (
                "flow",
                ("a: {b: 1, c: [x, z]} # d\n", "-a.b;-a.c.1;a.e=f"),
                "a: {c: [x], e: \"f\"} # d\n",
            ),
            (
                "KYAML",
                ("{\n  a: 1, # c\n  b: 2,\n}\n", "-b;d=3"),
                "{\n  a: 1, # c\n  d: 3,\n}\n",
            ),
            (
                "compact JSON",
                (r#"{"a":1,"b":[]}"#, "a>c;b.0={d: e};f=~"),
                r#"{"c":1,"b":[{"d":"e"}],"f":null}"#,
            ),
            ("remove the last", (pretty, "-b"), "{\n\t\"a\": 1\n}\n"),
            ("remove all", (pretty, "-a;-b"), "{}\n"),
            (
                "add",
                (pretty, "-a;c=[1]"),
                "{\n\t\"b\": 2,\n\t\"c\": [\n\t\t1\n\t]\n}\n",
            ),
        ],
    );
}
