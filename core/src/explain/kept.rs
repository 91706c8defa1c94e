//! Fields that are not in a config, and stay all the same.

use super::case::Case;
use super::change::{Change, Effect, Kept};
use super::code::ChangeReason;
use super::sets::{outline, with_ancestors};
use super::staying::{Staying, staying, was_wanted};
use super::string_data;
use super::usual::{is_headless, speaks_for_a_person};
use super::words::{names, tail, through_scale};
use crate::clients::{CLIENT_SIDE_APPLY, Client, Manner, Tool};
use crate::fieldset::{FieldSet, Path};
use crate::ownership::{BEFORE_FIRST_APPLY, NEVER_OWNED, Operation, Owner, OwnerIndex};
use crate::typed::fields;
use crate::value::Value;

impl Case<'_> {
    pub fn kept(&self) -> &[Kept] {
        self.kept.get_or_init(|| kept(self))
    }
}

fn kept(case: &Case) -> Vec<Kept> {
    let (trace, manner) = (case.trace(), case.manner());
    let is_apply = manner.is_server_side_apply();
    let is_deploy = case.resolved.parsed.client.tool().is_some();
    let merges = is_apply || is_deploy || manner == Manner::ClientSideApply;
    let (Some(live), Some(after), true) = (
        &case.resolved.stored,
        &case.after,
        merges && !case.is_scale(),
    ) else {
        return Vec::new();
    };
    let previous = trace.apply.previous.iter();
    let previous = previous.filter(|entry| entry.owner.api_version == case.kind.api_version);
    let dropped =
        FieldSet::union_of(previous.map(|entry| &entry.fields)).difference(&trace.apply.claimed);
    let wanted = wanted(case);
    let once_wanted =
        FieldSet::union_of([&dropped, &of_predecessors(case), &of_last_release(case)])
            .difference(&wanted);
    // A paste without its managedFields says nothing of who wrote what.
    let unknown = OwnerIndex::default();
    let owners = match live["metadata"]["managedFields"].items() {
        [] => &unknown,
        _ => &*case.owners_after,
    };
    let config = case.delivery.config.as_ref().unwrap_or(&case.body().value);
    let mut subtrees = staying(case.kind, after, owners, config, &wanted, &once_wanted);
    let whole: FieldSet = subtrees.iter().map(|one| one.path.clone()).collect();

    // A dropped field that is back at its default has not gone either.
    let rest = outline(&dropped).excluding(&whole);
    let set = rest.union(&whole);
    let merged = match is_apply {
        true => trace.apply.pruned.as_ref(),
        false => trace.decoded.as_ref().or(Some(after)),
    };
    let [before, pruned, defaulted] = [Some(&case.before), merged, trace.defaulted.as_ref()]
        .map(|object| case.find(object, &set));
    let others = case.find(Some(after), &rest).0.into_iter().filter(|found| {
        [&trace.apply.claimed, &whole]
            .iter()
            .all(|set| set.node_at(&found.path).is_none())
            && before.value(&found.path) == Some(found.value)
    });
    subtrees.extend(others.map(|found| Staying {
        holders: case.owners_after.owners_where(&found.path, |_| true),
        value: found.value.clone(),
        path: found.path,
    }));

    let in_body = case.find_in_body(&with_ancestors(&whole));
    // A config that has `[]` or null here gets a finding of its own.
    let is_cleared = |path: &Path| {
        let mut around = (1..=path.len()).filter_map(|length| in_body.value(&path[..length]));
        is_apply && around.any(|sent| sent.is_null() || *sent == Value::list([]))
    };
    let mut all = Vec::new();
    for Staying {
        path,
        value,
        holders,
    } in subtrees
    {
        let was_own = was_wanted(&once_wanted, &path, &holders);
        let is_for_others = !case.writer.subresource.is_empty() || is_cleared(&path);
        if before.get(&path).is_none() || !was_own && is_for_others {
            continue;
        }
        let (reason, why) = match (pruned.get(&path), defaulted.get(&path)) {
            _ if is_headless(case.kind, &path, &value) => (ChangeReason::Server, HEADLESS.into()),
            (None, None) if holders.is_empty() => (ChangeReason::Default, ALLOCATED.into()),
            (survivor, _) => why_kept(case, &path, &holders, survivor.is_some()),
        };
        all.push(Kept {
            message: format!(
                "{} is not in the config, and stays: {why}{}",
                tail(&path),
                how_taken(case, &path, &value, &holders)
            ),
            path,
            value,
            reason,
            holders,
            was_own,
        });
    }
    let aliased = string_data::kept_through_alias(case, &dropped);
    let paths: FieldSet = aliased.iter().map(|(path, ..)| path.clone()).collect();
    all.retain(|kept| !paths.contains(&kept.path));
    all.extend(aliased.into_iter().map(|(path, value, message)| Kept {
        holders: case.owners_after.owners_of(&path),
        path,
        value,
        reason: ChangeReason::StringData,
        message,
        was_own: true,
    }));
    all.sort_by(|a, b| a.path.cmp(&b.path));
    all.dedup_by(|a, b| a.path == b.path);
    all
}

const ALLOCATED: &str = "the server copies it from the live object when a write leaves it out.";
const HEADLESS: &str = "the server copies it from the live object when a write leaves it out, and \
                        refuses to change it. So the Service stays headless until it is deleted \
                        and created again.";

fn why_kept(
    case: &Case,
    path: &Path,
    holders: &[Owner],
    survived_pruning: bool,
) -> (ChangeReason, String) {
    const RULE: &str = "An apply removes a field only when its last owner drops it.";
    let (who, them) = (case.who(), names(holders) + &through_scale(holders));
    if survived_pruning && !case.manner().is_server_side_apply() {
        const PATCH: &str = "A patch removes only what the record of the last deploy has.";
        return match holders {
            [] => (ChangeReason::NotPruned, format!("nobody owns it. {PATCH}")),
            _ => (
                ChangeReason::OtherOwner,
                format!("it is owned by {them}. {PATCH}"),
            ),
        };
    }
    let holders = if case.manner().is_server_side_apply() {
        holders
    } else {
        &[]
    };
    match holders.iter().find(|holder| case.is_predecessor(holder)) {
        Some(holder) if holder.manager == CLIENT_SIDE_APPLY => {
            let cure = "`kubectl apply --server-side`, Argo CD and Flux take that entry over by \
                        themselves; a plain apply needs it repaired once.";
            (
                ChangeReason::ClientSideOwner,
                format!(
                    "client-side `kubectl apply` set it, and its entry {them} still owns it. \
                     {RULE} {cure}"
                ),
            )
        }
        Some(holder) if holder.manager == BEFORE_FIRST_APPLY => (
            ChangeReason::BeforeFirstApply,
            format!(
                "it was there before ownership was tracked, so {them} owns it, and that name \
                 never writes. {RULE}"
            ),
        ),
        Some(_) => (
            ChangeReason::OwnUpdate,
            format!(
                "{who} set it with a create, update or patch, and the server counts that as a \
                 separate owner. {RULE}"
            ),
        ),
        None if !holders.is_empty() => (
            ChangeReason::OtherOwner,
            format!("it is owned by {them}. {RULE}"),
        ),
        None if survived_pruning && string_data::is_under_data(case, path) => (
            ChangeReason::StringData,
            "nobody owns it under data, as happens to a key that was applied under stringData, \
             so no apply removes it."
                .into(),
        ),
        None if survived_pruning && case.owners_after.versions().len() > 1 => (
            ChangeReason::OtherOwner,
            format!(
                "an owner that wrote in another API version holds it under the path that it has \
                 there. {RULE}"
            ),
        ),
        None if survived_pruning => (
            ChangeReason::NotPruned,
            format!(
                "nobody owns it, so no apply removes it.{}",
                how_orphaned(case, path)
            ),
        ),
        None => (
            ChangeReason::Default,
            "it is removed, and the server fills in the same value again. Nobody owns it now."
                .into(),
        ),
    }
}

/// A controller that never meant to own an atomic list may have taken it all the same.
fn how_taken(case: &Case, path: &Path, value: &Value, holders: &[Owner]) -> String {
    let is_controller =
        |owner: &Owner| owner.operation == Operation::Update && !speaks_for_a_person(owner);
    let is_atom = |owner: &Owner| {
        let node = case
            .owners_after
            .get(owner)
            .and_then(|all| all.fields.node_at(path));
        node.is_some_and(|node| node.children.is_empty())
    };
    let has_objects = value
        .items()
        .first()
        .is_some_and(|item| item.as_map().is_some());
    let is_taken = |owner| is_controller(owner) && is_atom(owner) && !case.is_predecessor(owner);
    if !has_objects || holders.is_empty() || !holders.iter().all(is_taken) {
        return String::new();
    }
    let mut members = value.items().iter().flat_map(Value::entries);
    let empty = members.find(|(_, member)| *member == Value::empty_map());
    let sign = empty.map(|(name, _)| {
        format!(" Here an item has {name}: {{}}, which a controller adds by only writing it back.")
    });
    format!(
        " The list is atomic, so an update that changes anything in it takes all of it from its \
         earlier owner.{}",
        sign.unwrap_or_default()
    )
}

fn how_orphaned(case: &Case, path: &Path) -> String {
    let parent = &path[..path.len().saturating_sub(1)];
    let is_item = path.last().is_some_and(|last| last.as_field().is_none());
    let earlier = case
        .owners_before
        .owners_where(parent, |node| node.children.is_empty());
    match (&earlier[..], is_item && !case.kind.is_builtin()) {
        ([], false) => String::new(),
        ([], true) => " Items lose their owner when the schema turns an atomic list into a keyed \
                       one."
            .into(),
        (_, _) => format!(
            " {} owned {} as one value, and the schema now merges it part by part.",
            names(&earlier),
            tail(parent)
        ),
    }
}

/// The fields of the config, with all that the client adds to it.
fn wanted(case: &Case) -> FieldSet {
    let config = case.delivery.config.as_ref().unwrap_or(&case.body().value);
    let tool = case.resolved.parsed.client.tool();
    let marks = tool.iter().flat_map(|tool| tool.marks());
    let mut added: Vec<Path> = marks.map(|mark| Path::of_fields(mark)).collect();
    if string_data::has_string_data(case) {
        let keys = config["stringData"].entries().iter();
        added.extend(keys.map(|(key, _)| Path::of_fields(&["data", key])));
    }
    let own = match &case.trace().apply.claimed {
        claimed if tool.is_none() && !claimed.is_empty() => claimed.clone(),
        // A tool may hold back fields that it is told to ignore.
        claimed => claimed.union(&fields(&case.body().value, case.kind.ty())),
    };
    let of_tool = case.delivery.config.iter();
    let own = of_tool.fold(own, |own, config| {
        own.union(&fields(config, case.kind.ty()))
    });
    own.union(&added.into_iter().collect())
}

/// What the applier set before it used server-side apply.
fn of_predecessors(case: &Case) -> FieldSet {
    let entries = case.owners_after.0.iter().filter(|entry| {
        case.manner().is_server_side_apply()
            && case.is_predecessor(&entry.owner)
            && entry.owner.manager != BEFORE_FIRST_APPLY
            && entry.owner.api_version == case.kind.api_version
    });
    let fields = FieldSet::union_of(entries.map(|entry| &entry.fields));
    if fields.is_empty() {
        return fields;
    }
    // A deploy tool adds its marks by itself, so no config has ever had them.
    let marks = Tool::of(&case.before).map_or(&[][..], |(tool, _)| tool.marks());
    let marks = marks.iter().map(|mark| Path::of_fields(mark)).collect();
    fields.difference(&marks)
}

/// What the object's manifest had at the last deploy, whichever tool made that.
fn of_last_release(case: &Case) -> FieldSet {
    let Client::Tool(client) = &case.resolved.parsed.client else {
        return FieldSet::default();
    };
    let mut previous = client.deploy.previous.iter().flatten();
    let version = &case.body().value["apiVersion"];
    let Some(previous) = previous.find(|item| item.body["apiVersion"] == *version) else {
        return FieldSet::default();
    };
    fields(&previous.body, case.kind.ty())
        .difference(&NEVER_OWNED)
        .excluding(&FieldSet::of_path(&Path::of_fields(&["status"])))
}

impl Kept {
    pub fn is_held_by(&self, owner: &Owner) -> bool {
        self.holders.iter().any(|holder| holder.is_same(owner))
    }

    pub fn to_change(&self, case: &Case) -> Change {
        let (message, values) = (self.message.clone(), [Some(&self.value); 2]);
        Change {
            owners_after: self.holders.clone(),
            ..case.change(&self.path, Effect::Kept, self.reason, message, values)
        }
    }
}
