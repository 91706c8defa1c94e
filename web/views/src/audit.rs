//! Live objects with no write: what an audit finds in all of them, and in the one in view.

use std::collections::BTreeMap;
use std::rc::Rc;

use fieldlens::inspect::{AuditFinding, AuditResult, Code, Finding, ObjectKey, Player};
use fieldlens::{Input, InputError, ManagerRole, ManagerSummary};
use fieldlens_protocol::{Answer, Cell, Comparison, Document, ObjectRow, Op, Overview, Tone};

use crate::advice::tone;
use crate::comparison::MAX_ROWS;
use crate::convert;
use crate::pick::titled;
use crate::stage::Stage;
use crate::words::{clip, code_words, count, manager_name};

pub(crate) type Audit = Result<Rc<AuditResult>, InputError>;

/// `None` unless the document has live objects, and nothing else but their schema.
pub(crate) fn of(document: &Document, player: &mut Player) -> Option<Audit> {
    let is_idle = (document.steps.iter()).all(|write| {
        matches!(write.op, Op::Send(_)) && write.body.trim().is_empty() && write.schema.is_none()
    });
    let is_dump = is_idle && !document.cluster && !document.live.trim().is_empty();
    is_dump.then(|| player.audit(&convert::scenario(document)))
}

fn result(stage: &Stage) -> Option<&AuditResult> {
    stage.audit.as_ref()?.as_deref().ok()
}

/// Those of the object in view, or under the overview those of no object. A lone object has both.
fn in_view(stage: &Stage) -> impl Iterator<Item = &AuditFinding> {
    let all = result(stage).map_or(&[][..], |result| &result.findings);
    (all.iter()).filter(|one| stage.focus.is_none() || one.key() == stage.choice.key)
}

/// The findings in view, but for those that reading the object has as caveats.
pub(crate) fn findings(stage: &Stage) -> Vec<Finding> {
    let read = stage.current().result.as_ref().ok();
    let caveats = read.map_or(&[][..], |read| &read.caveats);
    in_view(stage)
        .filter(|one| caveats.iter().all(|(code, _)| *code != one.finding.code))
        .map(AuditFinding::placed)
        .collect()
}

/// The live text, with the object in view as a fix leaves it.
pub(crate) fn repaired(stage: &Stage, object: &Input) -> Option<String> {
    let about_it = in_view(stage).find(|one| one.key().is_some())?;
    about_it.dump_with(object).as_ref().map(convert::text)
}

/// Puts the verdict on a dump of several objects into an answer, or over it.
pub(crate) fn add_overview(stage: &Stage, answer: &mut Answer) {
    let Some((audit, focus)) = stage.audit.as_ref().zip(stage.focus.as_ref()) else {
        return;
    };
    let audit = audit.as_deref();
    let result = match focus.round().result.as_ref().and(audit) {
        Ok(result) => result,
        Err(error) => {
            let why = format!("The dump as a whole was not audited. {}", error.message);
            return answer.caveats.push(why);
        }
    };
    let objects = count(result.keys.len(), "object");
    let mut whole = Overview {
        tone: (result.findings.first()).map_or(Tone::Good, |one| tone(one.finding.severity)),
        title: match result.findings.len() {
            0 => format!("Audit: no finding in {objects}"),
            all => format!("Audit: {} in {objects}", count(all, "finding")),
        },
        tally: count(result.managers.len(), "manager"),
        rows: Vec::new(),
        is_audit: true,
    };
    if stage.is_overview() {
        whole.rows = rows(result);
        (answer.tone, answer.title) = (whole.tone, whole.title.clone());
        answer.detail = format!("{} · paste a write to try it", whole.tally);
    }
    answer.overview = Some(whole);
}

/// In the order of each object's gravest finding, and then the others.
fn rows(result: &AuditResult) -> Vec<ObjectRow> {
    let each = titled(result.keys.iter().cloned()).into_iter();
    let mut titles: BTreeMap<ObjectKey, String> = each.map(|(title, key)| (key, title)).collect();
    let found = || (result.findings.iter()).filter_map(|one| Some((one.key()?, &one.finding)));
    let mut remarks: BTreeMap<ObjectKey, String> = BTreeMap::new();
    for (key, finding) in found() {
        let (earlier, words) = (remarks.remove(&key), code_words(finding.code));
        let remark = match earlier {
            Some(earlier) if earlier.ends_with(&words) => earlier,
            Some(earlier) => format!("{earlier} · {words}"),
            None => words,
        };
        remarks.insert(key, remark);
    }
    let gravest = found().map(|(key, finding)| (key, Some(finding)));
    // The audit says these once for a kind, and they hold for each of its objects.
    let doubts: Vec<_> = found()
        .filter(|(_, one)| matches!(one.code, Code::NoSchema | Code::ConversionNotModelled))
        .collect();
    let others = result.keys.iter().map(|key| {
        let is_of_kind =
            |other: &ObjectKey| other.group() == key.group() && other.kind() == key.kind();
        let doubt = doubts.iter().find(|(other, _)| is_of_kind(other));
        (key.clone(), doubt.map(|(_, finding)| *finding))
    });
    let mut rows = Vec::new();
    for (key, finding) in gravest.chain(others) {
        let Some(title) = titles.remove(&key) else {
            continue;
        };
        let severity = finding.map(|finding| finding.severity);
        rows.push(ObjectRow {
            title,
            effect: severity
                .map_or("No finding", |one| {
                    ["Error", "Warning", "Note"][one as usize]
                })
                .into(),
            tone: severity.map_or(Tone::Note, tone),
            remark: (remarks.remove(&key))
                .or(finding.map(|finding| code_words(finding.code)))
                .unwrap_or_default(),
            message: clip(finding.map_or("", |finding| &finding.message), 240),
        });
    }
    rows
}

pub(crate) fn managers(stage: &Stage) -> Comparison {
    let all = result(stage).map_or(&[][..], |result| &result.managers);
    let mut summary =
        "Each role is a guess from the manager's name and from how it writes.".to_owned();
    if all.len() > MAX_ROWS {
        summary += &format!(" These are the first {MAX_ROWS} of {}.", all.len());
    }
    let columns = [
        "Role",
        "Objects",
        "Applied",
        "Fields",
        "Findings",
        "Last write",
    ];
    Comparison {
        columns: columns.map(String::from).into(),
        rows: all.iter().take(MAX_ROWS).map(manager).collect(),
        summary,
    }
}

fn manager(one: &ManagerSummary) -> (String, Vec<Cell>) {
    let cell = |remark: String| Cell {
        tone: None,
        value: String::new(),
        remark,
    };
    let role = match one.role {
        ManagerRole::Deployer => "deployer",
        ManagerRole::Person => "person",
        _ => "controller",
    };
    let cells = vec![
        cell(role.into()),
        cell(one.objects.to_string()),
        cell(one.applied.to_string()),
        cell(one.fields.to_string()),
        Cell {
            tone: (one.findings > 0).then_some(Tone::Warning),
            ..cell(one.findings.to_string())
        },
        cell(
            one.last_write
                .map_or("–".into(), |time| time.to_string().replace('T', " ")),
        ),
    ];
    (manager_name(&one.manager).into(), cells)
}

pub(crate) fn script(stage: &Stage) -> Result<String, String> {
    let script = result(stage).map(|result| result.script.clone());
    script
        .filter(|script| !script.is_empty())
        .ok_or_else(|| "No finding has a repair.".into())
}
