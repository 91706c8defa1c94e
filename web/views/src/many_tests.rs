//! Steps that concern several objects.

use fieldlens::inspect::Player;
use fieldlens::{Method, Scenario, Tool};
use fieldlens_protocol::{Answer, Document, Fate, Flag, Op, Pane, Tone};

use crate::stage::Stage;
use crate::tests::{APPLY, config_map, document, play};
use crate::{convert, fix, redact};

const KUBECTL: Op = Op::Deploy(Tool::Kubectl);

fn chart(modes: [&str; 3]) -> String {
    let each = ["a", "b", "c"]
        .into_iter()
        .zip(modes)
        .map(|(name, mode)| config_map(name, mode));
    each.collect::<Vec<_>>().join("---\n")
}

fn answer(document: &Document, pick: &str) -> Answer {
    let view = play(Document {
        pick: pick.into(),
        ..document.clone()
    })
    .view();
    assert_eq!(view.problem, None);
    view.answer.unwrap()
}

fn rows(answer: &Answer) -> Vec<String> {
    let rows = &answer.overview.as_ref().unwrap().rows;
    rows.iter()
        .map(|row| format!("{} {}", row.effect, row.title))
        .collect()
}

fn fixed(stage: &Stage, title: &str) -> (Document, usize) {
    let number = stage.findings[0]
        .fixes
        .iter()
        .position(|fix| fix.title.contains(title));
    fix::apply(stage, 0, number.unwrap()).unwrap()
}

/// A server-side deploy of which the second object conflicts.
fn conflicting() -> Document {
    let patch = (Op::Send(Method::MergePatch), "admin", "data: {mode: mine}");
    let mut document = document(
        "",
        &[
            (KUBECTL, "", &chart(["x"; 3])),
            patch,
            (KUBECTL, "", &chart(["z", "x", "x"])),
        ],
    );
    document.steps[1].target = "ConfigMap b".into();
    document
        .steps
        .iter_mut()
        .for_each(|write| write.set_flag(Flag::ServerSide, Some(true)));
    document
}

#[test]
fn a_chart_with_a_refused_object_is_never_green() {
    let methods = [
        Method::Apply,
        Method::Create,
        Method::KubectlApply,
        Method::KubectlServerSideApply,
    ];
    for op in methods.map(Op::Send).into_iter().chain([KUBECTL]) {
        let document = document("", &[(op, "me", &chart(["x", "[1]", "x"]))]);
        let whole = answer(&document, "");
        assert_eq!(
            (whole.tone, whole.title.as_str()),
            (Tone::Error, "Fails: 1 of 3 objects is refused")
        );
        let rows = &whole.overview.as_ref().unwrap().rows;
        assert!(rows[0].title.ends_with('b'), "{op:?}");
        let sound = answer(&document, &rows[1].title);
        assert_eq!(
            (sound.tone, sound.overview.unwrap().tone),
            (Tone::Note, Tone::Error),
            "{op:?}"
        );
        let view = play(Document {
            pick: rows[1].title.clone(),
            ..document
        })
        .view();
        assert_eq!(view.steps[0].fate, Fate::Refused);
    }
}

#[test]
fn a_config_that_matches_nothing_live_is_said_to() {
    let elsewhere = config_map("x", "x") + "---\n" + &config_map("z", "x");
    let whole = answer(
        &document(&elsewhere, &[(APPLY, "me", &chart(["x"; 3]))]),
        "",
    );
    assert_eq!(
        (whole.tone, whole.title.as_str()),
        (Tone::Warning, "Goes through, but matches nothing live")
    );
    let one = answer(
        &document(&config_map("a", "x"), &[(APPLY, "me", &chart(["x"; 3]))]),
        "ConfigMap b",
    );
    assert!(
        one.tone == Tone::Warning && one.title.ends_with("it matches nothing live"),
        "{one:?}"
    );
}

#[test]
fn a_row_has_its_place_and_its_fixes_in_the_whole_text() {
    let document = conflicting();
    let titles = [
        "Refused ConfigMap default/b",
        "Updated ConfigMap default/a",
        "Unchanged ConfigMap default/c",
    ];
    assert_eq!(rows(&answer(&document, "")), titles);
    let stage = play(Document {
        pick: "ConfigMap default/b".into(),
        ..document
    });
    let spots = &stage.view().answer.unwrap().findings[0].spots;
    assert_eq!((spots[0].pane, spots[0].span.line), (Pane::Body, 11));
    assert_eq!(
        fixed(&stage, "Match").0.steps[2].body,
        chart(["z", "mine", "x"])
    );
    let (forced, _) = fixed(&stage, "--force-conflicts");
    assert_eq!(forced.steps[2].flag(Flag::ForceConflicts), Some(true));
    assert!(answer(&forced, "").title.starts_with("Goes through"));
}

#[test]
fn an_overview_is_exported_whole() {
    let pasted = document("", &[(APPLY, "me", &chart(["x", "[1]", "x"]))]);
    for document in [pasted, conflicting()] {
        let file = play(document.clone()).export().to_yaml();
        assert!(file.starts_with("version: 2\n"));
        let again = convert::document(&Scenario::parse(&file.into()).unwrap());
        assert_eq!(answer(&again, "").title, answer(&document, "").title);
        assert_eq!(again.version(), 2);
    }
}

#[test]
fn a_document_without_a_tool_is_stored_as_it_always_was() {
    let document = document("", &[(APPLY, "me", &chart(["x"; 3]))]);
    let json = serde_json::to_string(&document).unwrap();
    assert_eq!(document.version(), 1);
    assert!(
        ["cluster", "target", "release", "previous", "flags"]
            .iter()
            .all(|key| !json.contains(key))
    );
}

#[test]
fn sharing_redacts_the_last_manifests_and_only_a_secrets_patch() {
    let secret = |value| {
        format!(
            "apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nstringData: {{mode: {value}}}\n"
        )
    };
    for (target, stays) in [("ConfigMap b", true), ("Secret s", false)] {
        let mut document = conflicting();
        document.steps[0].body += &format!("---\n{}", secret("hunter2-new"));
        document.steps[0].previous = secret("hunter2-old");
        document.steps[1].target = target.into();
        redact::redact(&mut document, &mut Player::default());
        assert!(
            !serde_json::to_string(&document)
                .unwrap()
                .contains("hunter2")
        );
        assert_eq!(document.steps[1].body.contains("mine"), stays, "{target}");
    }
}

#[test]
fn the_tool_is_suggested_in_place_of_the_placeholder_manager() {
    let live = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: \
                {meta.helm.sh/release-name: shop}}}";
    let suggested = |manager| {
        play(document(live, &[(APPLY, manager, &config_map("a", "x"))]))
            .view()
            .suggestion
    };
    assert_eq!(
        suggested("me").map(|one| (one.tool, one.release)),
        Some((Tool::Helm3, "shop".into()))
    );
    assert_eq!(suggested("operator"), None);
}
