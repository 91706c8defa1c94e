//! Several deployers of one object: one that has been replaced, or two that both go on.

use super::mend::{Edit, Issue};
use super::role::Role;
use super::subject::{Subject, Writer, count, named, subtrees, within};
use crate::clients::Tool;
use crate::explain::{Code, Finding, Severity, data_in, restarts_pods, staying};
use crate::fieldset::{FieldSet, Path};
use crate::value::{Quoted, Value};

pub(super) fn issues(subject: &Subject) -> Vec<Issue> {
    let has_made =
        |one: &Writer| !one.values.is_empty() && (one.role.deploys() || one.role == Role::Creator);
    let mut updated = FieldSet::default();
    for writer in subject
        .writers
        .iter()
        .filter(|one| has_made(one) && !one.applies())
    {
        updated = updated.union(&writer.body());
    }
    let mut issues = Vec::new();
    for (index, earlier) in subject
        .writers
        .iter()
        .enumerate()
        .filter(|(_, one)| has_made(one))
    {
        let later = || {
            subject.writers[index + 1..]
                .iter()
                .rev()
                .filter(|one| one.role.deploys())
        };
        let heir =
            later().find(|one| one.applies() && !earlier.applies() && one.succeeds(&updated));
        if let Some((issue, heir)) = heir
            .and_then(|heir| stale(subject, earlier, heir, &updated))
            .zip(heir)
        {
            issues.push(issue);
            issues.extend(still_in_release(subject, earlier, heir));
        } else if let Some(rival) = later().find(|later| are_rivals(subject, earlier, later)) {
            issues.push(both(subject, earlier, rival));
        }
    }
    issues
}

/// Appliers under names of their own are meant to divide an object between them.
fn are_rivals(subject: &Subject, earlier: &Writer, later: &Writer) -> bool {
    // What they share only because the schema has changed is no fault of theirs.
    let own = |one: &Writer| {
        subject
            .recorded
            .get(&one.owner)
            .map(|entry| entry.fields.intersection(&one.body()))
            .unwrap_or_default()
    };
    match (earlier.role, later.role) {
        (Role::Creator, _) => false,
        (Role::Tool(one), Role::Tool(other)) => one != other,
        _ if earlier.owner.manager == later.owner.manager => false,
        _ => {
            earlier.applies() != later.applies()
                || !own(earlier).intersection(&own(later)).is_empty()
        }
    }
}

/// The Helm release that has the object, if `heir` takes it from Helm. Helm goes by its own record,
/// which a take-over leaves as it is.
fn release_of<'a>(subject: &'a Subject, old: &Writer, heir: &Writer) -> Option<Quoted<'a>> {
    let release = subject.object.get_in(Tool::Helm3.marks().first()?)?;
    (old.role.is_tool(Tool::Helm3) && !heir.role.is_tool(Tool::Helm3))
        .then(|| Quoted(release.text()))
}

fn still_in_release(subject: &Subject, old: &Writer, heir: &Writer) -> Option<Issue> {
    let message = format!(
        "{} deploys it, and it is still marked as part of the Helm release {}. If that exists, an upgrade \
         overwrites this object and an uninstall deletes it. Once all of its objects have moved, delete \
         the release's Secrets to make Helm forget it, and then drop the entry of {}.",
        heir.name(),
        release_of(subject, old, heir)?,
        old.name()
    );
    Some(Issue::new(
        Finding::warning(Code::TwoDeployers, message),
        &FieldSet::of_path(&Path::of_fields(Tool::Helm3.marks().first()?)),
        &[&old.owner, &heir.owner],
    ))
}

/// What the next deploy by `heir` would remove, if it were not for `old`.
fn held_back(subject: &Subject, old: &Writer, heir: &Writer) -> FieldSet {
    let Some(manifest) = subject.manifest.as_ref().filter(|_| heir.applies()) else {
        return FieldSet::default();
    };
    let mut wanted = subject.wanted_by(manifest);
    for other in &subject.writers {
        if other.owner != old.owner && other.owner != heir.owner {
            wanted = wanted.union(&other.fields);
        }
    }
    let dropped = old.body().intersection(&heir.values).difference(&wanted);
    subtrees(&dropped, &old.fields, &wanted)
}

/// What `one` holds that is no default, and that `other` does not ask for.
fn leftovers(subject: &Subject, one: &Writer, other: &Writer) -> FieldSet {
    let mut wanted = subject.with_data(&other.fields);
    if let Some(manifest) = &subject.manifest {
        wanted = wanted.union(&subject.wanted_by(manifest));
    }
    if !subject.has_schema() {
        return subtrees(&one.values.difference(&wanted), &one.fields, &wanted);
    }
    let all = staying(
        subject.kind(),
        &subject.object,
        &subject.owners,
        &Value::Null,
        &wanted,
        &FieldSet::default(),
    );
    let mut held: Vec<Path> = Vec::new();
    for subtree in all {
        if one.values.node_at(&subtree.path).is_some() && subtree.holders.contains(&one.owner) {
            held.push(subtree.path);
        }
    }
    held.into_iter().collect()
}

/// An apply also prunes each struct or map in which nobody owns anything any more, with all that is
/// unowned in it, such as Helm's annotations once its entry is `dropped`.
fn with_emptied_parents(subject: &Subject, dropped: &Writer, removed: &FieldSet) -> FieldSet {
    let others = (subject.writers.iter()).filter(|one| one.owner != dropped.owner);
    let owned = others.fold(FieldSet::default(), |all, one| all.union(&one.fields));
    let owned = owned.excluding(removed);
    let widened = removed.paths().into_iter().map(|path| {
        let is_emptied = |length: &usize| {
            let unowned = dropped
                .fields
                .node_at(&path[..*length])
                .is_some_and(|node| node.children.nodes().len() > 1);
            unowned
                && path[length - 1].as_field().is_some()
                && owned.node_at(&path[..*length]).is_none()
        };
        let length = (2..path.len()).find(is_emptied).unwrap_or(path.len());
        Path::from(&path[..length])
    });
    widened.collect()
}

/// Drops the entry of `from`. Its defaults become nobody's, as they are after any apply, and
/// `leftovers` go to `to`, whose next apply then removes them.
fn hand_over(
    subject: &Subject,
    from: &Writer,
    to: &Writer,
    leftovers: &FieldSet,
) -> Option<(String, Vec<Edit>)> {
    let what = match from.owner.manager == to.owner.manager {
        true => format!("the Update entry of {}", from.name()),
        false => format!("the entry of {}", from.name()),
    };
    let (mut title, mut edits) = (format!("Drop {what}"), vec![Edit::Drop(from.owner.clone())]);
    let mut removed = held_back(subject, from, to);
    if !leftovers.is_empty() {
        if to.owner.api_version != subject.kind().api_version {
            return None;
        }
        let given = if to.applies() {
            subject.repair(&[&Edit::Remove(leftovers.clone())])?;
            removed = removed.union(leftovers);
            within(&from.fields, leftovers)
        } else {
            from.fields.clone()
        };
        edits.push(Edit::Give(to.owner.clone(), given));
        title += &format!(", and give the rest to {}", to.name());
    }
    let removed = with_emptied_parents(subject, from, &removed);
    title += &match (removed.is_empty(), leftovers.is_empty()) {
        (true, _) => " · no value changes".into(),
        (_, true) => format!(" · the next deploy removes {}", named(&removed)),
        _ => format!(" · its next apply removes {}", named(&removed)),
    };
    let restarts = |(_, after)| restarts_pods(&subject.address.key, &subject.object, &after, false);
    if !removed.is_empty() && (subject.repair(&[&Edit::Remove(removed)])).is_some_and(restarts) {
        title += ", and so restarts its Pods";
    }
    if let Some(release) = release_of(subject, from, to) {
        title += &format!(" · does not take it out of the Helm release {release}");
    }
    Some((title, edits))
}

/// `None` if the object cannot do without what only `old` has, which has then not been replaced.
/// `updated` is what all the updaters that have made the object hold.
fn stale(subject: &Subject, old: &Writer, heir: &Writer, updated: &FieldSet) -> Option<Issue> {
    let (shared, leftovers) = (
        old.values.intersection(&heir.values),
        leftovers(subject, old, heir),
    );
    if shared.is_empty() && leftovers.is_empty() && old.role == Role::Creator {
        return None;
    }
    let mend = hand_over(subject, old, heir, &leftovers);
    if mend.is_none() && (shared.is_empty() || are_rivals(subject, old, heir)) {
        return None;
    }
    let earlier = match old.owner.manager == heir.owner.manager {
        true => "its Update entry".into(),
        false => old.name(),
    };
    let mut message = format!(
        "{} applies it now, and {earlier} still owns what it once wrote.",
        heir.name()
    );
    let held = held_back(subject, old, heir);
    if !held.is_empty() {
        message += &format!(
            " So the next deploy leaves {}, which the manifest no longer has.",
            named(&held)
        );
    }
    if !shared.is_empty() {
        message += &format!(
            " They share {}: changing one conflicts unless forced, and dropping one from the manifest \
             does not remove it.",
            named(&shared)
        );
    }
    if !leftovers.is_empty() {
        message += &format!(
            " No apply will remove {}, which the applier does not have.",
            named(&leftovers)
        );
    }
    let paths = [&held, &leftovers].into_iter().find(|set| !set.is_empty());
    let paths = paths.unwrap_or(&shared);
    let severity = if paths.is_empty() {
        message += " Those are defaults, and an apply that sets one will conflict unless forced.";
        Severity::Note
    } else {
        Severity::Warning
    };

    let mut issue = Issue::new(
        Finding::new(Code::StaleOwner, severity, message),
        paths,
        &[&old.owner],
    );
    // What was made by hand, and data, may be in no repository.
    let is_replaceable = old.role != Role::Creator && data_in(&subject.address.key).is_none();
    // An applier that lacks as much as it shares may only have added to the object.
    let is_successor = count(&heir.values.intersection(updated).union(&shared)) > count(&leftovers);
    if let Some((title, edits)) = mend {
        let is_plain = leftovers.is_empty() || is_replaceable && is_successor;
        issue.offer(title, edits, is_plain);
    }
    Some(issue)
}

fn both(subject: &Subject, earlier: &Writer, later: &Writer) -> Issue {
    let shared = earlier.values.intersection(&later.values);
    let mut message = format!(
        "Both {} and {} have deployed it.",
        earlier.name(),
        later.name()
    );
    if !shared.is_empty() {
        message += &format!(" They share {}.", named(&shared));
    }
    message += " If both go on, each conflicts with or undoes what the other changes, and either may \
                delete the object. If one has stopped, nothing removes what only it has written.";
    let mut issue = Issue::new(
        Finding::warning(Code::TwoDeployers, message),
        &shared,
        &[&earlier.owner, &later.owner],
    );
    for (from, to) in [(earlier, later), (later, earlier)] {
        if let Some((title, edits)) = hand_over(subject, from, to, &leftovers(subject, from, to)) {
            issue.offer(
                format!("If only {} deploys it: {title}", to.name()),
                edits,
                false,
            );
        }
    }
    issue
}
