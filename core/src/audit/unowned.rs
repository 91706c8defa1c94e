//! Values that nobody owns, and ownership that a change of schema has undone.

use super::mend::{Edit, Issue};
use super::subject::{Subject, named, within};
use crate::explain::{Code, Finding, is_usual, listed, staying};
use crate::fieldset::{Element, FieldSet, Path};
use crate::ownership::{Entry, Owner};
use crate::typed::{fields, locate};
use crate::value::{Quoted, Value};

/// `is_new` is whether the schema has yet to be installed.
pub(super) fn issues(subject: &Subject, is_new: bool) -> Vec<Issue> {
    let kind = subject.kind();
    // Without a schema, a default looks like any other value. And in another version, an owner's
    // paths may mean other fields.
    let is_elsewhere = subject
        .owners
        .versions()
        .iter()
        .any(|one| *one != kind.api_version);
    if !subject.has_schema() || is_elsewhere || kind.is_builtin() && subject.deployer().is_none() {
        return Vec::new();
    }
    let owned = subject.with_data(&FieldSet::union_of(
        subject.owners.0.iter().map(|entry| &entry.fields),
    ));
    let all = fields(&subject.object, kind.ty());
    let ownerless = staying(
        kind,
        &subject.object,
        &subject.owners,
        &Value::Null,
        &owned,
        &all,
    );
    let emptied: Vec<FieldSet> = subject
        .owners
        .0
        .iter()
        .map(|entry| emptied(subject, entry))
        .collect();
    let any_emptied = FieldSet::union_of(&emptied);
    // Admission and the server's allocators write with no owner, mostly to single fields of other kinds.
    let is_all_written = kind.is_builtin()
        && (kind.group() == "apps" || matches!(kind.name.as_str(), "ConfigMap" | "CronJob"));

    let (mut lost, mut strays): (Vec<Path>, Vec<Path>) = Default::default();
    for one in ownerless {
        let is_metadata = one
            .path
            .iter()
            .any(|step| step.as_field().is_some_and(|name| name == "metadata"));
        let is_status = one.path.first() == Some(&Element::Field("status".into()));
        // Its default goes by the image's first tag, and stays when the tag changes.
        let is_old_default = one.path.last() == Some(&Element::Field("imagePullPolicy".into()));
        // The server does not track a write to the scale subresource while nobody owns the replicas.
        if is_metadata
            || is_old_default && kind.is_builtin()
            || kind
                .version()
                .scale
                .as_ref()
                .is_some_and(|scale| one.path == Path::of_fields(&scale.spec_replicas))
        {
            continue;
        } else if (1..one.path.len()).any(|length| any_emptied.contains(&one.path[..length])) {
            lost.push(one.path);
        } else if is_all_written && !is_status
            || !is_usual(kind, &one.path, &one.value, &[], &owned)
        {
            strays.push(one.path);
        }
    }
    let lost: FieldSet = lost.into_iter().collect();
    let issues = [
        dispossessed(subject, &emptied, &lost, &all, is_new),
        collapsed(subject),
        stray(subject, &strays.into_iter().collect(), &all),
    ];
    issues.into_iter().flatten().collect()
}

/// The containers of a custom resource that an entry has, and in which it owns nothing that is there.
fn emptied(subject: &Subject, entry: &Entry) -> FieldSet {
    fn with_parents(set: &FieldSet, at: &Path, all: &mut Vec<Path>) {
        for node in set.nodes() {
            all.push(at.then(node.element.clone()));
            with_parents(&node.children, &at.then(node.element.clone()), all);
        }
    }
    if subject.kind().is_builtin() {
        return FieldSet::default();
    }
    let mut paths = Vec::new();
    with_parents(&entry.fields, &Path::default(), &mut paths);
    let found = locate(&subject.object, &paths.into_iter().collect(), subject.ty()).0;
    let mut bare = Vec::new();
    for (index, one) in found.iter().enumerate() {
        let has_part = found
            .get(index + 1)
            .is_some_and(|next| next.path.starts_with(&one.path));
        if !has_part && one.path.len() > 1 && !one.ty.shape(one.value).is_leaf() {
            bare.push(one.path.clone());
        }
    }
    bare.into_iter().collect()
}

/// The parts of a container that was one value, or whose items had other keys.
fn dispossessed(
    subject: &Subject,
    emptied: &[FieldSet],
    lost: &FieldSet,
    all: &FieldSet,
    is_new: bool,
) -> Option<Issue> {
    let (mut owners, mut edits): (Vec<&Owner>, Vec<Edit>) = Default::default();
    for (entry, containers) in subject.owners.0.iter().zip(emptied) {
        let theirs = within(lost, containers);
        if !theirs.is_empty() {
            owners.push(&entry.owner);
            edits.push(Edit::Give(entry.owner.clone(), within(all, &theirs)));
        }
    }
    owners.first()?;
    let names = listed(
        owners
            .iter()
            .map(|owner| Quoted(&owner.manager).to_string()),
    );
    let message = format!(
        "Under {} schema nobody owns {}, which {names} owned when the parts were told apart in another \
         way. An apply that has such a part takes it back. One that leaves it out does not remove it.",
        if is_new { "the new" } else { "its" },
        named(lost)
    );
    let mut issue = Issue::new(Finding::warning(Code::OwnersLost, message), lost, &owners);
    let when = if is_new {
        ", once the new CRD is installed"
    } else {
        ""
    };
    let title =
        format!("Give them back to {names}{when} · an apply then removes those that it leaves out");
    issue.offer(title, edits, !is_new);
    Some(issue)
}

/// Containers that are one value now, and of which several owners had parts.
fn collapsed(subject: &Subject) -> Option<Issue> {
    let mut wholes = FieldSet::default();
    for entry in subject
        .recorded
        .0
        .iter()
        .filter(|_| !subject.kind().is_builtin())
    {
        let fitted = &subject.owners.get(&entry.owner)?.fields;
        let mut paths = fitted.paths();
        paths.retain(|path| {
            let has_parts = |set: &FieldSet| {
                set.node_at(path)
                    .is_some_and(|node| !node.children.is_empty())
            };
            has_parts(&entry.fields)
                && !has_parts(fitted)
                && subject.owners.owners_of(path).len() > 1
        });
        wholes = wholes.union(&paths.into_iter().collect());
    }
    let owners = subject.owners.owners_of(wholes.paths().first()?);
    let message = format!(
        "The schema makes one value of {}, of which {} each owned a part. They all share the whole: an \
         apply of one's own part conflicts with the others, and if forced deletes theirs.",
        named(&wholes),
        listed(
            owners
                .iter()
                .map(|owner| Quoted(&owner.manager).to_string())
        )
    );
    let mut issue = Issue::new(
        Finding::warning(Code::OwnershipReshaped, message),
        &wholes,
        &[],
    );
    issue.finding.owners = owners;
    Some(issue)
}

fn stray(subject: &Subject, strays: &FieldSet, all: &FieldSet) -> Option<Issue> {
    let deployer = subject.deployer().filter(|_| !strays.is_empty())?;
    let message = format!(
        "Nobody owns {}, so no apply removes that. It comes from an admission webhook, an earlier \
         default, or an owner whose entry is gone.",
        named(strays)
    );
    let mut issue = Issue::new(Finding::note(Code::UnownedField, message), strays, &[]);
    if deployer.applies() && subject.repair(&[&Edit::Remove(strays.clone())]).is_some() {
        let title = format!(
            "Give that to {} · its next apply removes {}, unless the manifest has that",
            deployer.name(),
            named(strays)
        );
        issue.offer(
            title,
            vec![Edit::Give(deployer.owner.clone(), within(all, strays))],
            false,
        );
    }
    Some(issue)
}
