//! The wording of every finding and change, and the manual's list of them.

#![cfg(test)]

mod manual;

use std::fmt::Write;

use fieldlens::{Change, Finding, Input, Scenario, Schema, Value, lint, read};

struct Explained {
    title: String,
    /// The findings whose code starts the title.
    findings: Vec<Finding>,
    changes: Vec<Change>,
}

fn explain(case: &Value) -> Explained {
    let title = case["title"].as_str().unwrap().to_owned();
    let (mut findings, changes) = if case["steps"].is_null() {
        (
            lint(&Schema::load([case["schema"].clone().into()]).unwrap()),
            Vec::new(),
        )
    } else {
        let members = case
            .as_map()
            .unwrap()
            .iter()
            .map(|(key, value)| (key.into(), value.clone()));
        let scenario = Input::Value(Value::Map(
            members.chain([("version".into(), 1.into())]).collect(),
        ));
        let outcomes = Scenario::parse(&scenario).and_then(|scenario| scenario.replay(true));
        let last = outcomes
            .unwrap_or_else(|error| panic!("{title}: {error}"))
            .pop()
            .unwrap();
        (last.findings, last.changes)
    };
    let codes: Vec<_> = findings
        .iter()
        .map(|finding| finding.code.clone())
        .collect();
    findings.retain(|finding| Some(finding.code.as_str()) == title.split(',').next());
    assert!(!findings.is_empty(), "{title} has only {codes:?}");
    Explained {
        title,
        findings,
        changes,
    }
}

fn cases() -> Vec<Explained> {
    let text = include_str!("cases.yaml").replace("PADDING", &"x".repeat(300_000));
    read(&text.into()).unwrap().objects[1..]
        .iter()
        .map(explain)
        .collect()
}

#[test]
fn wording() {
    let mut text = String::new();
    for Explained {
        title,
        findings,
        changes,
    } in cases()
    {
        writeln!(text, "# {title}").unwrap();
        for finding in findings {
            let input = finding.input.map_or("", |input| input.as_str());
            let lines: Vec<_> = finding
                .line
                .into_iter()
                .chain(finding.related.iter().map(|place| place.line))
                .collect();
            let path = finding.path.unwrap_or_default();
            writeln!(
                text,
                "{:?} {input} {lines:?} {path} {:?}\n{}",
                finding.severity, finding.causes, finding.message
            )
            .unwrap();
            for fix in finding.fixes {
                writeln!(
                    text,
                    "  fix: {}{}",
                    fix.title,
                    fix.command
                        .map(|command| format!("\n    {command}"))
                        .unwrap_or_default()
                )
                .unwrap();
            }
        }
        for change in changes.iter().filter(|change| change.before.is_some()) {
            writeln!(
                text,
                "  {:?}, {}: {}: {}",
                change.effect, change.reason, change.path, change.message
            )
            .unwrap();
        }
        text.push('\n');
    }
    insta::assert_snapshot!(text);
}
