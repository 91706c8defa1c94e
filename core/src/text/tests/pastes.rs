use super::{check, outcome};
use crate::text::{decode, read};

const POD: &str = r#"{"kind":"Pod"}"#;
const TWO: &str = r#"{"kind":"Pod"} {"kind":"Job"}"#;

#[test]
fn wrappers_are_taken_off() {
    check(
        outcome,
        &[
            (
                "prompt",
                "dev@box:~/app$ kubectl get pod -o yaml\nkind: Pod\ndev@box:~/app$ ",
                POD,
            ),
            ("bare prompt", "$ make manifests\nkind: Pod\n", POD),
            (
                "root prompt",
                "[root@box ~]# kubectl get pod -o yaml\nkind: Pod\n",
                POD,
            ),
            (
                "PowerShell",
                "PS C:\\app> kubectl get pod -o json\r\n{\"kind\": \"Pod\"}\r\nPS C:\\app>",
                POD,
            ),
            (
                "continued command",
                "$ kubectl get pod \\\n  -o yaml\nkind: Pod\n",
                POD,
            ),
            (
                "two commands",
                "$ cat a\nkind: Pod\n$ cat b\n{\"kind\": \"Job\"}\n",
                TWO,
            ),
            (
                "heredoc",
                "cat <<-\"END\" | kubectl apply -f -\nkind: Pod\nEND\npod/a created\n",
                POD,
            ),
            (
                "heredoc's word in a string",
                "kubectl apply -f - <<EOF\na: |\n  EOF\nEOF\n",
                r#"{"a":"EOF\n"}"#,
            ),
            (
                "second prompt",
                "$ kubectl apply -f - <<EOF\n> kind: Pod\n> EOF\n",
                POD,
            ),
            (
                "fences in prose",
                "Run:\n```sh\nmake\n```\nthen\n```yaml\nkind: Pod\n```\n~~~\nkind: Job\n~~~\n",
                TWO,
            ),
            (
                "prompt in a fence",
                "```console\n$ kubectl get pod -o yaml\nkind: Pod\n```",
                POD,
            ),
            (
                "fence in a string",
                "```yaml\na: |\n  ```\n  b\n```\n",
                r#"{"a":"```\nb\n"}"#,
            ),
            ("margin", "  kind: Pod\n\n  ---\n  kind: Job\n", TWO),
            ("margin of tabs", "\tkind: Pod\n\t---\n\tkind: Job\n", TWO),
            ("quotation", "> kind: Pod\n>\n> ---\n> kind: Job\n", TWO),
            (
                "only in a string",
                "a: |\n  $ cat <<EOF\n  ```\n  ---\n",
                r#"{"a":"$ cat <<EOF\n```\n---\n"}"#,
            ),
        ],
    );
}

#[test]
fn what_is_not_a_manifest_is_named() {
    check(
        outcome,
        &[
            (
                "describe",
                "Name:         a\nLabels:       <none>\n",
                "describe-output 1:1",
            ),
            (
                "describe after a prompt",
                "$ kubectl describe pod\nName:         a\n",
                "describe-output 2:1",
            ),
            ("a key called Name", "Name: a\n", r#"{"Name":"a"}"#),
            ("table", "NAME   READY\na      1/1\n", "table-output 1:1"),
            (
                "template value",
                "a:\n  b: {{ .Values.b }}\n",
                "unrendered-template 2:6",
            ),
            (
                "template line",
                "{{- if .Values.a }}\na: 1\n{{- end }}\n",
                "unrendered-template 1:1",
            ),
            (
                "template in a block",
                "a:\n  b: 1\n  {{- include \"c\" . | nindent 2 }}\n",
                "unrendered-template 3:3",
            ),
            (
                "template comment",
                "{{/*\nSee\nthis: @a\n*/}}\n",
                "unrendered-template 1:1",
            ),
            (
                "error below braces in a string",
                "a: is {{ b }}\nc: d: e",
                "syntax-error 2:5",
            ),
            (
                "quoted braces",
                "a: '{{ b }}'\nc: is {{ d }}",
                r#"{"a":"{{ b }}","c":"is {{ d }}"}"#,
            ),
            (
                "error beside quoted braces",
                "a: '{{ b }}'\nc: d: e",
                "syntax-error 2:5",
            ),
            (
                "no-break spaces",
                "a:\n\u{a0}\u{a0}b: 1\n",
                "bad-indentation 2:1",
            ),
            (
                "no-break space before a dash",
                "a:\n \u{a0}- b\n",
                "bad-indentation 2:2",
            ),
            (
                "a typo is not a prompt",
                "a: 1\nb:>\nc: 2\n",
                "syntax-error 2:1",
            ),
            (
                "error in a fence",
                "Text\n\n  ```\n  a: 1\n  😀: b: c\n  ```\n",
                "syntax-error 5:8",
            ),
            (
                "error beside a fence in a string",
                "kind: a: b\nc: |\n  ```\n  kind: d\n  ```\n",
                "syntax-error 1:8",
            ),
        ],
    );
}

#[test]
fn lookalikes_of_syntax_are_named() {
    for (text, cause, place) in [
        ("a:\u{a0}1\nb: 2\n", "no-break space", "1:3"),
        ("// c\n{\n  \"a\": 1\n}", "slash", "1:1"),
        ("{\n  \"a\": 1,\n  // c\n  \"b\": 2\n}", "slash", "3:3"),
    ] {
        assert_eq!(outcome(text), format!("syntax-error {place}"));
        assert!(
            read(text).is_err_and(|error| error.to_string().contains(cause)),
            "{text:?}"
        );
    }
}

#[test]
fn encodings() {
    let run = |bytes: &[u8]| {
        decode(bytes).map_or_else(
            |error| format!("{} {:?}", error.code(), error.position.map(|at| at.line)),
            String::from,
        )
    };
    check(
        run,
        &[
            ("UTF-8 with a mark", b"\xEF\xBB\xBFa\xC3\xA9", "aé"),
            ("little-endian", b"\xFF\xFEa\0\x3D\xD8\x00\xDE", "a😀"),
            ("big-endian", b"\xFE\xFF\0a\0\xE9", "aé"),
            ("little-endian without a mark", b"a\0\xE9\0", "aé"),
            ("big-endian without a mark", b"\0a\0\xE9", "aé"),
            ("Latin-1", b"a\n\xE9", "bad-encoding Some(2)"),
            ("half a unit", b"a\0b", "bad-encoding Some(1)"),
        ],
    );
}
