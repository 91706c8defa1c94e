use super::{check, outcome, value};
use crate::text::{Duplicate, Format, MAX_BYTES, read, through_apply_body};
use crate::value::{MAX_DEPTH, Value};

#[test]
fn scalars_resolve_as_in_go_yaml() {
    check(
        outcome,
        &[
            (
                "booleans",
                "[y, No, ON, off, yEs, 'no', t]",
                r#"[true,false,true,false,"yEs","no","t"]"#,
            ),
            ("nulls", "[~, Null, nULL, '']", r#"[null,null,"nULL",""]"#),
            (
                "bases",
                "[0644, 0o17, -0x1F, 0b101, 1_0_, +7, 09]",
                "[420,15,-31,5,10,7,9]",
            ),
            (
                "not integers",
                "[_1, 0o8, 0x, 0x+1, 1:30, 2001-12-14]",
                r#"["_1","0o8","0x","0x+1","1:30","2001-12-14"]"#,
            ),
            (
                "floats",
                "[1e3, 1., -.5, 1.10, 1_0.5, 1e-999, 1e21]",
                "[1000,1,-0.5,1.1,10.5,0,1e+21]",
            ),
            (
                "not floats",
                "[._5, 1e999, 0x1p3, +inf, -.nan]",
                r#"["._5","1e999","0x1p3","+inf","-.nan"]"#,
            ),
            (
                "past 2^53",
                "[9007199254740993, 0xFFFFFFFFFFFFFFFF]",
                "[9007199254740993,18446744073709552000]",
            ),
            ("infinity", "a: -.Inf", "bad-number 1:4"),
            (
                "tags",
                "[!!str no, !!int '7', !!float 1, !mine 12, ! 12, !!binary aGk=]",
                r#"["no",7,1,"12","12","hi"]"#,
            ),
            ("tag alone", "a: !!str", r#"{"a":""}"#),
            ("wrong tag", "a: !!int 1.5", "bad-tag 1:4"),
            ("wrong base64", "a: !!binary aGk", "bad-tag 1:4"),
            ("wrong date", "a: !!timestamp 2023-02-29", "bad-tag 1:4"),
            (
                "keys",
                "{on: a, 0x10: b, 3.141592653589793: c, .inf: d}",
                r#"{".inf":"d","16":"b","3.1415927":"c","true":"a"}"#,
            ),
            ("null key", "a: 1\n~: 2", "bad-key 2:1"),
            ("huge key", "9223372036854775808: a", "bad-key 1:1"),
            ("list as key", "? [a]\n: b", "bad-key 1:3"),
        ],
    );
}

#[test]
fn syntax_is_that_of_go_yaml() {
    check(
        outcome,
        &[
            (
                "empty documents",
                "---\n# c\n---\na: 1\n...\n---\n---\n- b\n",
                r#"{"a":1} ["b"]"#,
            ),
            ("directive", "%YAML 1.1\n---\na: 1\n", r#"{"a":1}"#),
            ("block at the end", "a: |\n  b", r#"{"a":"b"}"#),
            (
                "carriage returns",
                "a: |\r  b\r  c\rd: 1\r",
                r#"{"a":"b\nc\n","d":1}"#,
            ),
            (
                "loose brackets",
                "a:\n  b: [\n  1\n]\n",
                r#"{"a":{"b":[1]}}"#,
            ),
            (
                "dash in brackets",
                "a: [cat, -]\nb: '_[x,-]'\nc: \"\\_[-]\"",
                "{\"a\":[\"cat\",\"-\"],\"b\":\"_[x,-]\",\"c\":\"\u{a0}[-]\"}",
            ),
            (
                "colon in brackets",
                "a: [b:, {c: d:}]\ne: | # _\n  [f:]_\n",
                r#"{"a":["b:",{"c":"d:"}],"e":"[f:]_\n"}"#,
            ),
            ("port in brackets", "a: [b, :80]", "syntax-error 1:8"),
            ("query in brackets", "a: [b?c]", "syntax-error 1:6"),
            ("key over two lines", "{a\n b: c}", "syntax-error 1:2"),
            ("escaped slash", r#"a: "\\/\/""#, "syntax-error 1:8"),
            ("surrogates", r#"a: "\ud83d\ude00""#, "syntax-error 1:5"),
            ("dot in an anchor", "a: &b.c 1", "syntax-error 1:4"),
            ("next line", "a: \"b\u{85}c\"", r#"{"a":"b c"}"#),
            (
                "separator in quotes",
                "a: 'b \u{2028}\n  c''d'",
                "{\"a\":\"b\u{2028}\\nc'd\"}",
            ),
            (
                "separator in a block",
                "a: |\n  b\u{2029}  c\n",
                "{\"a\":\"b\u{2029}c\\n\"}",
            ),
            (
                "tabs between tokens",
                "a:\t1\t# c\nb: [\n\t2]",
                r#"{"a":1,"b":[2]}"#,
            ),
            ("tab as indentation", "a:\n\tb: 1", "bad-indentation 2:1"),
            (
                "tab below a value",
                "a:\n  b: 1\n\tc: 2",
                "bad-indentation 3:1",
            ),
            ("tab in a block", "a: |\n b\n\tc\n", "bad-indentation 3:1"),
            ("tab after a dash", "-\ta", "bad-indentation 1:2"),
            (
                "tab on a blank line",
                "a: 1\n\t\nb: 2",
                "bad-indentation 2:1",
            ),
            (
                "tab before a comment",
                "a: []\n\t# c\n",
                "bad-indentation 2:1",
            ),
            (
                "tab first in a block",
                "a: |\n  \tb\n",
                "bad-indentation 2:3",
            ),
            ("control character", "a: '\u{7f}'", "control-character 1:5"),
            ("colon in a value", "a: b: c", "syntax-error 1:5"),
        ],
    );
}

#[test]
fn anchors_and_merge_keys() {
    check(
        outcome,
        &[
            ("redefined", "[&a 1, *a, &a 2, *a]", "[1,1,2,2]"),
            ("as a key", "[&a on, {*a : 1}]", r#"[true,{"true":1}]"#),
            ("unknown", "a: *b", "bad-alias 1:4"),
            ("other document", "&a 1\n--- *a", "bad-alias 2:5"),
            ("inside itself", "&a [*a]", "bad-alias 1:5"),
            (
                "merge beats what is above",
                "{a: 1, b: 1, <<: {a: 2, b: 2}, b: 3}",
                r#"{"a":2,"b":3}"#,
            ),
            (
                "first of a list wins",
                "<<: [{a: 1}, {a: 2, b: 2}]",
                r#"{"a":1,"b":2}"#,
            ),
            ("quoted", "'<<': {a: 1}", r#"{"<<":{"a":1}}"#),
            ("scalar", "<<: a", "bad-merge 1:5"),
            ("alias of a list", "a: &a [{b: 1}]\n<<: *a", "bad-merge 2:5"),
        ],
    );
}

#[test]
fn json_and_its_streams() {
    check(
        outcome,
        &[
            (
                "stream",
                "{\"a\":1.0}\n[2]{\"b\":\"\\/\"}",
                r#"{"a":1} [2] {"b":"/"}"#,
            ),
            (
                "surrogates",
                r#"["\ud83d\ude00\ud83d", "\\ud83d"]"#,
                "[\"😀\u{fffd}\",\"\\\\ud83d\"]",
            ),
            ("flow YAML", "{\"a\": yes, b: 1,}", r#"{"a":true,"b":1}"#),
            ("documents", "{\"a\":1}\n---\nb: 2", r#"{"a":1} {"b":2}"#),
            ("words after it", "{\"a\":1} done", r#"{"a":1}"#),
            (
                "second value cut short",
                "{\"a\":1}\n{\"a\":",
                "syntax-error 2:6",
            ),
            (
                "missing comma",
                "{\n  \"é\": \"b\" \"c\": 1\n}",
                "syntax-error 2:12",
            ),
        ],
    );
    let format = |text| read(text).map(|documents| documents[0].format);
    assert_eq!(
        [format("\u{feff} {\"a\": 1}"), format("{a: 1}")],
        [Ok(Format::Json), Ok(Format::Yaml)]
    );
}

fn warnings(text: &str, words: fn(&Duplicate) -> String) -> String {
    let documents = read(text).unwrap_or_default();
    documents
        .iter()
        .flat_map(|document| &document.duplicates)
        .map(words)
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn repeated_keys_are_reported_as_the_server_reports_them() {
    check(
        |text| warnings(text, Duplicate::yaml_warning).replace(" already set in map", ""),
        &[
            (
                "line of the value",
                "a: 1\na:\n  # c\n  b: 2",
                r#"line 4: key "a""#,
            ),
            ("empty value", "a: 1\na:\n\nb: 2", r#"line 2: key "a""#),
            (
                "in order",
                "b: 1\nb: 2\na: 1\na:\n  c: 1\n  c: 2",
                r#"line 2: key "b"; line 6: key "c"; line 5: key "a""#,
            ),
            (
                "typed",
                "y: 1\non: 2\n8: 3\n010: 4\n'8': 5",
                "line 2: key true; line 4: key 8",
            ),
            (
                "merged",
                "a: &a {b: 1}\nc:\n  b: 2\n  <<: *a",
                r#"line 1: key "b""#,
            ),
            ("JSON", "{\"a\": 1,\n\"\\u0061\": 2}", r#"line 2: key "a""#),
            (
                "in a heredoc",
                "cat <<EOF\na: 1\na: 2\nEOF",
                r#"line 2: key "a""#,
            ),
        ],
    );
    let text = r#"{"a": [{"b": 1, "b": 2}]}"#;
    assert_eq!(
        warnings(text, Duplicate::json_warning),
        r#"duplicate field "a[0].b""#
    );
    assert_eq!(
        warnings(text, |duplicate| duplicate.position.column.to_string()),
        "17"
    );
}

#[test]
fn the_list_of_repeated_keys_is_bounded() {
    let documents = read(&format!("---\n{}", "a: 1\n".repeat(601)).repeat(3)).unwrap_or_default();
    assert_eq!(
        documents
            .iter()
            .map(|document| document.duplicates.len())
            .collect::<Vec<_>>(),
        [600, 400, 0]
    );
}

#[test]
fn an_apply_body_is_read_as_yaml() {
    assert_eq!(
        through_apply_body(&value(r#"a: "b\Nc""#)),
        Ok(value("a: b c"))
    );
    assert_eq!(
        through_apply_body(&Value::from("\u{7f}")).map_err(|error| error.code()),
        Err("control-character")
    );
}

#[test]
fn limits() {
    let nest = |levels, inner| format!("{}{inner}{}", "[".repeat(levels), "]".repeat(levels));
    let bomb = |levels| {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
        format!("a0: &a0 x\n{}", (1..=levels).map(level).collect::<String>())
    };
    let aliases = |anchored: String, count| format!("- &a {anchored}\n{}", "- *a\n".repeat(count));
    check(
        |text: &String| {
            read(text)
                .map_or_else(|error| error.code(), |_| "ok")
                .to_owned()
        },
        &[
            ("deepest JSON", &nest(MAX_DEPTH, "1"), "ok"),
            ("deepest flow", &nest(MAX_DEPTH, "a"), "ok"),
            ("deepest block", &"- ".repeat(MAX_DEPTH), "ok"),
            ("deep JSON", &nest(MAX_DEPTH + 1, "1"), "too-deep"),
            (
                "deep flow",
                &format!("a: {}", nest(100_000, "a")),
                "too-deep",
            ),
            ("deep block", &"- ".repeat(MAX_DEPTH + 1), "too-deep"),
            (
                "deep through an alias",
                &format!("- &a {}\n- {}", nest(200, "a"), nest(56, "*a")),
                "too-deep",
            ),
            ("some aliases", &bomb(3), "ok"),
            ("nested aliases", &bomb(30), "alias-budget"),
            (
                "bytes within budget",
                &aliases("x".repeat(1 << 16), 256),
                "ok",
            ),
            (
                "bytes past it",
                &aliases("x".repeat(1 << 16), 257),
                "alias-budget",
            ),
            (
                "values past it",
                &aliases(format!("[{}]", "1,".repeat(20_000)), 50),
                "alias-budget",
            ),
            ("size", &" ".repeat(MAX_BYTES + 1), "too-large"),
        ],
    );
}
