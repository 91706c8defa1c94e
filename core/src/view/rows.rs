//! The ownership view: the object as YAML, each line with its owners and with what the write does to it.

use super::model::{Filter, Holder, Row, Rows, Sign, WINDOW};
use super::remarks::{self, Remark};
use super::stage::Stage;
use super::subject::{Subject, type_at};
use super::words::{clip, labels, merging};
use crate::fieldset::Path;
use crate::kinds::Kind;
use crate::ownership::{Managers, NEVER_OWNED};
use crate::text::{TextEdit, apply_edits, yaml_lines};
use crate::typed::path_of;
use crate::value::{Location, Step, Value};

/// Longer lines are cut. The Raw view has them whole.
const MAX_CHARACTERS: usize = 300;

pub(super) struct Line {
    row: Row,
    location: Location,
    managers: Vec<String>,
    is_unowned: bool,
}

fn lines(stage: &Stage) -> &[Line] {
    stage.lines.get_or_init(|| {
        stage.after().and_then(|subject| Some(build(stage, subject, &subject.kind()?))).unwrap_or_default()
    })
}

fn build(stage: &Stage, subject: &Subject, kind: &Kind) -> Vec<Line> {
    let (mut object, ty) = (subject.value.clone(), kind.ty());
    object.remove_in(&Managers::KEYS);
    let remarks = remarks::of(stage, &mut object, ty);
    let (managers, earlier) = (subject.managers(), stage.before().map(Subject::managers).unwrap_or_default());
    let mut lines: Vec<Line> = Vec::new();
    // The remarks on the nodes around the line, with their depths.
    let mut around: Vec<(usize, &Remark)> = Vec::new();
    for line in yaml_lines(&object) {
        let (location, previous) = (line.location, lines.last().map_or(&[][..], |line| &line.location));
        let shared = previous.iter().zip(location.iter()).take_while(|(a, b)| a == b).count();
        let (path, owned) = path_of(&object, &location, ty);
        let mut row = Row { text: clip(&line.text, MAX_CHARACTERS), path: path.to_string(), ..Row::default() };
        around.retain(|(depth, _)| *depth <= shared);
        for depth in shared + 1..=location.len() {
            let (at, value) = (&location[..depth], object.at(&location[..depth]).unwrap_or(&Value::Null));
            if depth <= owned && !value.is_scalar() && row.badge.is_empty() {
                row.badge = merging(value, type_at(ty, at)).0;
            }
            let Some(remark) = remarks.on(&Path::from(&path[..depth]), at) else { continue };
            // What is inside a map or an item has remarks of its own, unless it comes, goes or fails as a whole.
            let is_whole = depth > owned || type_at(ty, at).shape(value).is_leaf();
            match remark.sign {
                Sign::Changed if !is_whole => continue,
                Sign::Noted if !is_whole => row.sign = Some(Sign::Noted),
                _ => around.push((depth, remark)),
            }
            let is_item = depth < location.len() && remark.sign != Sign::Fault;
            row.remark = format!("{}{}", if is_item { "item " } else { "" }, remark.text);
        }
        row.sign = around.last().map(|(_, remark)| remark.sign).or(row.sign);
        let is_ghost = around.iter().any(|(_, remark)| remark.is_ghost);
        let owners = if is_ghost { &earlier } else { &managers }.holders(&object, &location, ty);
        let value = object.at(&location).unwrap_or(&Value::Null);
        let is_leaf = owned < path.len() || type_at(ty, &location).shape(value).is_leaf();
        let is_unowned = owners.is_empty() && is_leaf && !is_ghost && !NEVER_OWNED.contains(&path);
        if !owners.is_empty() || is_unowned {
            row.owners = format!("{}{}", if is_ghost { "was " } else { "" }, labels(&owners));
        }
        let mut tags: Vec<_> = owners.iter().filter(|_| !is_ghost).map(|owner| stage.tag(&owner.manager)).collect();
        tags.sort_by(|a, b| a.name.cmp(&b.name));
        row.colours = tags.iter().map(|tag| tag.colour).collect();
        lines.push(Line { row, location, managers: tags.into_iter().map(|tag| tag.name).collect(), is_unowned });
    }
    name_defaults(&mut lines, &object, kind);
    lines
}

/// An unowned field is a default if the server would put it back.
fn name_defaults(lines: &mut [Line], object: &Value, kind: &Kind) {
    let is_member = |line: &&Line| line.is_unowned && matches!(line.location.last(), Some(Step::Key(_)));
    let removals: Vec<_> = lines.iter().filter(is_member).map(|line| TextEdit::Remove(line.location.clone())).collect();
    let restored = kind.codec().defaulted(apply_edits(object, &removals));
    for line in lines.iter_mut().filter(|line| line.is_unowned) {
        if restored.at(&line.location) == object.at(&line.location) {
            line.row.owners += " · default";
        }
    }
}

/// The owners of the line that shows a path, in words.
pub(super) fn owners_at<'a>(stage: &'a Stage, path: &str) -> &'a str {
    lines(stage).iter().find(|line| line.row.path == path).map_or("", |line| &line.row.owners)
}

pub(super) fn window(stage: &Stage, filter: &Filter, first: usize) -> Rows {
    let (lines, search) = (lines(stage), filter.search.trim().to_ascii_lowercase());
    let passes = |line: &Line| {
        let is_held = match &filter.holder {
            None => true,
            Some(Holder::Manager(name)) => line.managers.contains(name),
            Some(Holder::Shared) => line.managers.len() > 1,
            Some(Holder::Nobody) => line.is_unowned,
        };
        is_held && (search.is_empty() || line.row.path.to_ascii_lowercase().contains(&search))
    };
    // Backwards, so that a line is kept if it starts a node around the next line that is kept.
    let mut shown: Vec<(&Line, bool)> = Vec::new();
    for (index, line) in lines.iter().enumerate().rev() {
        let common = |other: &Line| line.location.iter().zip(other.location.iter()).take_while(|(a, b)| a == b).count();
        let inherited = index.checked_sub(1).map_or(0, |before| common(&lines[before]));
        let is_match = passes(line);
        if is_match || shown.last().is_some_and(|(next, _)| common(next) > inherited) {
            shown.push((line, !is_match));
        }
    }
    shown.reverse();

    let mut names: Vec<&str> = Vec::new();
    for line in lines {
        let own = line.managers.iter().enumerate().filter(|(index, name)| !line.managers[..*index].contains(name));
        names.extend(own.map(|(_, name)| name.as_str()));
    }
    names.sort();
    let mut legend: Vec<_> = names.chunk_by(|a, b| a == b).map(|same| (stage.tag(same[0]), same.len())).collect();
    legend.sort_by(|a, b| a.0.colour.cmp(&b.0.colour));
    let signed = |wanted: &dyn Fn(Sign) -> bool| shown.iter().position(|(line, _)| line.row.sign.is_some_and(wanted));
    let concern = stage.findings.iter().find_map(|finding| finding.path.as_deref());
    let concerned = || shown.iter().position(|(line, _)| concern.is_some_and(|path| line.row.path.starts_with(path)));
    let focus = signed(&|sign| sign == Sign::Fault).or_else(concerned).or_else(|| signed(&|sign| sign != Sign::Noted));
    let first = first.min(shown.len().saturating_sub(WINDOW));
    Rows {
        legend,
        shared: lines.iter().filter(|line| line.managers.len() > 1).count(),
        unowned: lines.iter().filter(|line| line.is_unowned).count(),
        total: shown.len(),
        focus: focus.or_else(|| signed(&|_| true)).unwrap_or(0),
        first,
        rows: shown[first..]
            .iter()
            .take(WINDOW)
            .map(|(line, is_context)| Row { is_context: *is_context, ..line.row.clone() })
            .collect(),
    }
}
