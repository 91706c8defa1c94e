//! What somebody has changed by hand in an object that a tool deploys.

use super::mend::{Edit, Issue};
use super::role::Role;
use super::subject::{Subject, Writer, named, subtrees, within};
use crate::clients::Tool;
use crate::explain::{Code, Finding, Severity, restarts_pods};
use crate::fieldset::{FieldSet, Path};
use crate::ownership::{KUBECTL, LAST_APPLIED};
use crate::typed::compare;
use crate::value::Value;

/// What the next deploy does about a change.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Fought,
    Left,
    /// One or the other, depending on a manifest that is not at hand.
    Unknown,
    /// Flux takes over all that kubectl has written.
    Undone,
}

pub(super) fn issues(subject: &Subject) -> Vec<Issue> {
    let (deployer, mut issues) = (subject.deployer(), Vec::new());
    if deployer.is_none() && subject.manifest.is_none() {
        return issues;
    }
    let applier = deployer.filter(|one| one.applies());
    for hand in subject.writers.iter().filter(|one| one.role == Role::Hand) {
        let shared = applier
            .map(|one| one.values.intersection(&hand.values))
            .unwrap_or_default();
        let changed = hand.values.difference(&shared);
        let is_taken_over = deployer.is_some_and(|one| one.role.is_tool(Tool::Flux))
            && hand.owner.manager.starts_with(KUBECTL)
            && hand.owner.subresource.is_empty();
        if let Some(applier) = applier.filter(|_| !shared.is_empty() && !is_taken_over) {
            issues.push(caught_up(hand, applier, &shared));
        }
        if changed.is_empty() {
            continue;
        }
        let fates = match config(subject) {
            None if is_taken_over => vec![(Fate::Undone, changed)],
            None => vec![(Fate::Unknown, changed)],
            Some((config, wanted)) => {
                let stored = subject.kind().codec().stored(config, &mut Vec::new());
                let differing = compare(
                    stored.as_ref().unwrap_or(config),
                    &subject.object,
                    subject.ty(),
                );
                let fought = changed
                    .intersection(&wanted)
                    .intersection(&differing.written());
                let left = changed.difference(&wanted);
                match is_taken_over {
                    true => vec![(Fate::Undone, fought.union(&left))],
                    false => vec![(Fate::Fought, fought), (Fate::Left, left)],
                }
            }
        };
        for (fate, values) in fates.iter().filter(|(_, values)| !values.is_empty()) {
            issues.push(change(subject, hand, values, *fate));
        }
    }
    issues
}

/// The next config as far as it is known, and the fields that its deploy sets or removes.
fn config(subject: &Subject) -> Option<(&Value, FieldSet)> {
    // The annotation is out of date unless the deployer keeps it.
    let keeps = |one: &Writer| {
        one.fields.contains(&Path::of_fields(&LAST_APPLIED)) || one.owner.manager == KUBECTL
    };
    let deployer = subject.deployer();
    let last = subject
        .last_applied
        .as_ref()
        .filter(|_| deployer.is_some_and(keeps));
    let config = subject.manifest.as_ref().or(last)?;
    let mut wanted = subject.wanted_by(config);
    if let Some(last) = last.filter(|_| deployer.is_some_and(|one| !one.applies())) {
        wanted = wanted.union(&subject.wanted_by(last));
    }
    Some((config, wanted))
}

/// The manifest has since got the values that were set by hand.
fn caught_up(hand: &Writer, applier: &Writer, shared: &FieldSet) -> Issue {
    let paths = named(shared);
    let message = format!(
        "{} has come to apply what {} once set by hand. They share {paths}: changing one conflicts \
         unless forced, and dropping one from the manifest does not remove it.",
        applier.name(),
        hand.name()
    );
    let mut issue = Issue::new(
        Finding::warning(Code::StaleOwner, message),
        shared,
        &[&hand.owner],
    );
    let title = format!(
        "Take from {} what it shares · no value changes",
        hand.name()
    );
    issue.offer(
        title,
        vec![Edit::Take(
            hand.owner.clone(),
            hand.fields.intersection(&applier.fields),
        )],
        true,
    );
    issue
}

fn change(subject: &Subject, hand: &Writer, values: &FieldSet, fate: Fate) -> Issue {
    let deployer = subject.deployer();
    let mut others = deployer.map(|one| one.fields.clone()).unwrap_or_default();
    if let Some((_, wanted)) = config(subject) {
        others = others.union(&wanted);
    }
    let roots = subtrees(values, &hand.fields, &others);
    let fight = match deployer {
        Some(one) if one.role.is_tool(Tool::ArgoCd) || one.role.is_tool(Tool::Flux) => {
            "overwrites that"
        }
        Some(one)
            if one.role.is_tool(Tool::Helm3) && !one.applies() && !subject.kind().is_builtin() =>
        {
            "overwrites that once the chart's own value changes"
        }
        Some(one) if !one.applies() => "overwrites that",
        _ => "conflicts with that, or overwrites it if forced",
    };
    let next = deployer.map_or("the next deploy".into(), |one| {
        format!("the next deploy by {}", one.name())
    });
    let sequel = match fate {
        Fate::Fought => format!("The manifest says otherwise, so {next} {fight}."),
        Fate::Left => "The manifest does not have that, so no deploy removes it, and a new cluster would lack it.".into(),
        Fate::Unknown => format!(
            "Where the manifest says otherwise, {next} {fight}. What the manifest does not have, no \
             deploy removes. Give the manifests to learn which."
        ),
        Fate::Undone => "Flux takes over what kubectl has written, so its next reconciliation undoes \
                         whatever is not in the manifest."
            .into(),
    };
    let how = if hand.owner.subresource.is_empty() {
        "by hand"
    } else {
        "by scaling"
    };
    let message = format!("{} has set {} {how}. {sequel}", hand.name(), named(&roots));
    let severity = if fate == Fate::Left {
        Severity::Note
    } else {
        Severity::Warning
    };
    let mut issue = Issue::new(
        Finding::new(Code::ChangedByHand, severity, message),
        &roots,
        &[&hand.owner],
    );

    let applier =
        deployer.filter(|one| one.applies() && one.owner.api_version == hand.owner.api_version);
    if let Some(applier) = applier.filter(|_| fate != Fate::Undone) {
        let fields = within(&hand.fields, &roots);
        let title = format!(
            "Give up the change to {} · its next apply resets or removes {}",
            applier.name(),
            named(&roots)
        );
        let edits = vec![
            Edit::Take(hand.owner.clone(), fields.clone()),
            Edit::Give(applier.owner.clone(), fields),
        ];
        issue.offer(title, edits, false);
    } else if fate == Fate::Left {
        let removal = Edit::Remove(roots.clone());
        if let Some((_, after)) = subject.repair(&[&removal]) {
            let restarts = restarts_pods(&subject.address.key, &subject.object, &after, false);
            let title = format!(
                "Remove {} now{}",
                named(&roots),
                if restarts {
                    " · restarts its Pods"
                } else {
                    ""
                }
            );
            issue.offer(title, vec![removal], false);
        }
    }
    issue
}
