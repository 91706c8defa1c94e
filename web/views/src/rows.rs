//! The ownership view: the object as YAML, each line with its owners and with what the write does
//! to it.

use std::collections::{BTreeMap, BTreeSet};

use fieldlens::inspect::{self, Listing, Merging, Object, Path, Unowned};
use fieldlens_protocol::{Filter, Holder, Row, Rows, Sign, WINDOW};

use crate::remarks::{self, Remark};
use crate::search::Search;
use crate::stage::Stage;
use crate::words::{clip, labels, merge_badge};

/// Longer lines are cut. The Raw view has them whole.
const MAX_CHARACTERS: usize = 300;

pub(crate) struct Line {
    row: Row,
    pub path: Path,
    pub unowned: Option<Unowned>,
    /// How many of the fields around it began on earlier lines.
    inherited: usize,
    managers: Vec<String>,
}

fn lines(stage: &Stage) -> &[Line] {
    stage.lines.get_or_init(|| {
        stage
            .after()
            .map(|object| build(stage, object))
            .unwrap_or_default()
    })
}

/// The line whose row has this path.
pub(crate) fn line_at<'a>(stage: &'a Stage, path: &str) -> Option<&'a Line> {
    lines(stage).iter().find(|line| line.row.path == path)
}

fn build(stage: &Stage, object: &Object) -> Vec<Line> {
    let mut listing = Listing::new(object);
    let remarks = remarks::of(stage, &mut listing);
    let mut around = Vec::new();
    let line = |line: inspect::Line| {
        let owners = line.owners.iter().filter(|_| !line.is_ghost);
        let mut tags: Vec<_> = owners.map(|owner| stage.tag(&owner.manager)).collect();
        tags.sort_by(|a, b| a.name.cmp(&b.name));
        let mut badges = line
            .begun
            .iter()
            .filter_map(|node| node.merging.as_ref())
            .map(merge_badge);
        let (sign, remark) = remark(&line, &remarks, &mut around);
        let row = Row {
            text: clip(&line.text, MAX_CHARACTERS),
            path: line.path.to_string(),
            owners: owners_in_words(&line),
            colours: tags.iter().map(|tag| tag.colour).collect(),
            badge: badges.find(|badge| !badge.is_empty()).unwrap_or_default(),
            remark,
            sign,
            is_context: false,
        };
        let managers = tags.into_iter().map(|tag| tag.name).collect();
        Line {
            row,
            path: line.path,
            unowned: line.unowned,
            inherited: line.inherited,
            managers,
        }
    };
    listing
        .lines(stage.before())
        .into_iter()
        .map(line)
        .collect()
}

fn owners_in_words(line: &inspect::Line) -> String {
    match line.unowned {
        Some(Unowned::Default) => "nobody · default".into(),
        Some(Unowned::Other) => "nobody".into(),
        None if line.owners.is_empty() => String::new(),
        None if line.is_ghost => format!("was {}", labels(&line.owners)),
        None => labels(&line.owners),
    }
}

/// A line's sign and remark. `around` holds the signs of the fields around it, with their depths.
fn remark(
    line: &inspect::Line,
    remarks: &BTreeMap<Path, Remark>,
    around: &mut Vec<(usize, Sign)>,
) -> (Option<Sign>, String) {
    around.retain(|(depth, _)| *depth <= line.inherited);
    let (mut own, mut text) = (None, String::new());
    for node in &line.begun {
        let Some(remark) = remarks.get(&node.path) else {
            continue;
        };
        // A map or an item has remarks on what is inside, unless it comes, goes or fails as a
        // whole.
        let is_whole = node.merging.as_ref().is_none_or(Merging::is_whole);
        match remark.sign {
            Sign::Changed if !is_whole => continue,
            Sign::Noted if !is_whole => own = Some(Sign::Noted),
            sign => around.push((node.path.len(), sign)),
        }
        let is_item = node.path != line.path && remark.sign != Sign::Fault;
        text = format!("{}{}", if is_item { "item " } else { "" }, remark.text);
    }
    (around.last().map(|(_, sign)| *sign).or(own), text)
}

pub(crate) fn window(stage: &Stage, filter: &Filter, first: usize) -> Rows {
    let (lines, mut search) = (lines(stage), Search::new(&filter.search));
    let passes = |line: &Line| {
        let is_held = match &filter.holder {
            None => true,
            Some(Holder::Manager(name)) => line.managers.contains(name),
            Some(Holder::Shared) => line.managers.len() > 1,
            Some(Holder::Nobody) => line.unowned.is_some(),
        };
        search.finds(&line.path, line.inherited) && is_held
    };
    let matches: Vec<bool> = lines.iter().map(passes).collect();
    // Backwards, so that a line is kept if it starts a node around the next line that is kept.
    let mut shown: Vec<(&Line, bool)> = Vec::new();
    // How many fields are around both this line and the next one that is kept.
    let mut common = 0;
    for (line, is_match) in lines.iter().zip(matches).rev() {
        if is_match || common > line.inherited {
            shown.push((line, !is_match));
            common = line.inherited;
        }
    }
    shown.reverse();

    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for line in lines {
        for name in line.managers.iter().collect::<BTreeSet<_>>() {
            *counts.entry(name).or_default() += 1;
        }
    }
    let mut legend: Vec<_> = counts
        .into_iter()
        .map(|(name, count)| (stage.tag(name), count))
        .collect();
    legend.sort_by_key(|(tag, _)| tag.colour);
    let signed = |wanted: &dyn Fn(Sign) -> bool| {
        shown
            .iter()
            .position(|(line, _)| line.row.sign.is_some_and(wanted))
    };
    let concern = stage
        .findings
        .iter()
        .find_map(|finding| finding.about.as_ref())
        .map(ToString::to_string);
    let concerned = || {
        shown.iter().position(|(line, _)| {
            concern
                .as_ref()
                .is_some_and(|path| line.row.path.starts_with(path))
        })
    };
    let focus = signed(&|sign| sign == Sign::Fault)
        .or_else(concerned)
        .or_else(|| signed(&|sign| sign != Sign::Noted));
    let first = first.min(shown.len().saturating_sub(WINDOW));
    Rows {
        legend,
        shared: lines.iter().filter(|line| line.managers.len() > 1).count(),
        unowned: lines.iter().filter(|line| line.unowned.is_some()).count(),
        total: shown.len(),
        focus: focus
            .or_else(|| signed(&|_| true))
            .filter(|_| *filter == Filter::default())
            .unwrap_or(0),
        first,
        rows: shown[first..]
            .iter()
            .take(WINDOW)
            .map(|(line, is_context)| Row {
                is_context: *is_context,
                ..line.row.clone()
            })
            .collect(),
    }
}
