use super::{at, check};
use crate::text::{Source, Span};

const YAML: &str = "\
```yaml
---
---
base: &base
  mode: 0644 # octal
😀: [no, 'no', {a: 1}]
list:
- name: a
  text: |
    b

- *base
-
merged:
  <<: *base
  own: 1
  own: 2
---
second: 1
```
";

fn show(span: Option<Span>) -> String {
    span.map_or_else(String::new, |Span { start, end }| {
        format!(
            "{}:{}-{}:{}",
            start.line, start.column, end.line, end.column
        )
    })
}

#[test]
fn spans_are_in_the_original_text() {
    let source = Source::new(YAML);
    check(
        |path| show(source.span(0, &at(path))),
        &[
            ("scalar", "base.mode", "5:3-5:13"),
            ("map", "base", "4:1-4:5"),
            ("root", "", "4:1-4:5"),
            ("UTF-16 columns", "😀.1", "6:10-6:14"),
            ("flow item", "😀.2", "6:16-6:22"),
            ("block item", "list.0", "8:3-8:10"),
            ("block scalar", "list.0.text", "9:3-9:7"),
            ("alias", "list.1", "12:3-12:8"),
            ("through an alias", "list.1.mode", "5:3-5:13"),
            ("empty item", "list.2", "13:1-13:2"),
            ("through a merge", "merged.mode", "5:3-5:13"),
            ("repeated key", "merged.own", "17:3-17:9"),
            ("missing", "list.3", ""),
        ],
    );
    assert_eq!(show(source.span(1, &at("second"))), "19:1-19:10");
    assert_eq!(
        show(source.nearest(0, &at("list.0.missing.too"))),
        "8:3-8:10"
    );
    assert_eq!(
        ["list.0", "list", "😀"].map(|path| source.end_line(0, &at(path))),
        [Some(10), Some(13), Some(6)]
    );
    assert_eq!(
        ["😀.0", "😀.1", "merged.mode"].map(|path| source.plain_scalar(0, &at(path))),
        [Some("no"), None, Some("0644")]
    );
}

#[test]
fn json_has_spans_too() {
    let text = format!(
        "\u{feff}{{\"a\": 1}}\r\n{{\"pad\": \"{}\", \"b\\\"\": [\r\n  {{\r\n    \"c\": 1.10}}]}}",
        "é".repeat(1000)
    );
    let source = Source::new(&text);
    check(
        |(document, path)| show(source.span(document, &at(path))),
        &[
            ("after a byte order mark", (0, "a"), "1:2-1:8"),
            ("far along a line", (1, "b\""), "2:1013-2:1018"),
            ("item of several lines", (1, "b\".0"), "3:3-3:4"),
            ("scalar", (1, "b\".0.c"), "4:5-4:14"),
            ("no such document", (2, ""), ""),
        ],
    );
}
