//! Values that a body asks for, and that the accepted result lacks.

use super::case::Case;
use super::code::Code;
use super::finding::{Finding, Fix};
use super::releases;
use super::sets::{outline, with_ancestors};
use super::string_data;
use super::trials::Trials;
use super::words::{listed, names, tail};
use crate::clients::{Manner, Tool};
use crate::fieldset::{Element, FieldSet, Path};
use crate::ownership::{Converter, NEVER_OWNED, Owner};
use crate::server::{PatchType, Warning};
use crate::typed::{Found, Located, compare, losses};
use crate::value::Value;

/// Whether a value asks for nothing: typed clients send these for fields that they never set.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Map(map) => map.iter().all(|(_, member)| is_blank(member)),
        Value::List(list) => list.is_empty(),
        _ => matches!(value, Value::Null | Value::Bool(false) | Value::Int(0)),
    }
}

/// Whether `value` has all that `part` has, whatever it has besides.
fn covers(value: &Value, part: &Value) -> bool {
    match part {
        _ if is_blank(part) => true,
        Value::Map(map) => map.iter().all(|(key, member)| covers(&value[key], member)),
        Value::List(list) => {
            list.len() == value.items().len()
                && value
                    .items()
                    .iter()
                    .zip(list.iter())
                    .all(|(item, part)| covers(item, part))
        }
        _ => value == part,
    }
}

pub(super) fn findings(case: &Case, result: &Value) -> Vec<Finding> {
    let (body, ty) = (&case.body().value, case.kind.ty());
    if case.is_scale() || case.manner() == Manner::Patch(PatchType::Json) {
        return Vec::new();
    }
    let mut findings = empty_containers(case, result);
    let mut set = outline(&losses(body, result, ty));
    if !set.is_empty() {
        set = set.excluding(&NEVER_OWNED.difference(&FieldSet::of_path(&Path::dotted("metadata"))));
    }
    if set.is_empty() {
        return findings;
    }
    let mut dropped = Vec::new();
    let decoded = case
        .kind
        .codec()
        .decode(body, &mut dropped)
        .unwrap_or_else(|_| body.clone());
    let (normal, stored, before) = (
        case.find(Some(&decoded), &set),
        case.find(Some(result), &set),
        case.find(Some(&case.before), &set),
    );
    let is_missed = |sent: &Found| {
        let is_directive = sent
            .path
            .iter()
            .filter_map(Element::as_field)
            .any(|name| name.starts_with('$'))
            || sent.value.get("$patch").is_some();
        let is_alias = string_data::has_string_data(case)
            && match &sent.path[..] {
                [Element::Field(parent), Element::Field(key)] => {
                    parent != "metadata" && body["stringData"].get(key).is_some()
                }
                _ => false,
            };
        let wanted = normal.value(&sent.path).unwrap_or(sent.value);
        !is_directive
            && !is_alias
            && !covers(stored.value(&sent.path).unwrap_or(&Value::Null), wanted)
    };
    let mut missed: Vec<Found> = case
        .find_in_body(&set)
        .0
        .into_iter()
        .filter(is_missed)
        .collect();

    // All that the endpoint resets is one finding, however many fields it has.
    let reset =
        Converter::reset_fields(case.kind, &case.kind.api_version, &case.writer.subresource);
    let is_reset = |sent: &Found| match case.writer.subresource.as_str() {
        "status" if !case.kind.is_builtin() => sent.path[0] != Element::Field("status".into()),
        _ => FieldSet::of_path(&sent.path).excluding(&reset).is_empty(),
    };
    let ignored: Vec<Found> = missed.extract_if(.., |sent| is_reset(sent)).collect();
    if let Some(first) = ignored.first() {
        let rule = match case.writer.subresource.as_str() {
            "" => {
                "This kind has a status subresource, so a write to the main resource leaves status \
                 as it is. Send status to the subresource."
            }
            _ => {
                "A write to the status subresource changes only status. Send the rest to the main \
                 resource."
            }
        };
        let message = format!(
            "The server ignores {}. {rule}",
            listed(ignored.iter().map(|sent| sent.path.to_string()))
        );
        findings.push(
            Finding::warning(Code::NotApplied, message)
                .about_all(ignored.iter().map(|sent| &sent.path))
                .at(case.in_body(&first.location)),
        );
    }

    let is_warned = case
        .delivery
        .warnings
        .iter()
        .any(|warning| matches!(warning, Warning::UnknownField(_)));
    let dropped: FieldSet = dropped
        .iter()
        .map(|location| case.path(body, location))
        .collect();
    let of_tool = case
        .resolved
        .parsed
        .client
        .tool()
        .zip(case.delivery.config.as_ref());
    let of_tool = of_tool.map(|(tool, config)| (tool, case.find(Some(config), &set)));
    for sent in missed {
        let (only, node) = (FieldSet::of_path(&sent.path), dropped.node_at(&sent.path));
        if node.is_some() || only.excluding(&dropped).is_empty() {
            if !is_warned {
                findings.push(pruned(case, &sent));
            }
        } else if let Some((tool, config)) = &of_tool
            && config.value(&sent.path) != Some(sent.value)
        {
            findings.push(withheld(case, &sent, *tool));
        } else {
            findings.push(overruled(case, &sent, &stored, &before));
        }
    }
    findings
}

fn pruned(case: &Case, sent: &Found) -> Finding {
    let in_metadata = sent
        .path
        .iter()
        .skip(1)
        .any(|element| *element == Element::Field("metadata".into()));
    let hint = if in_metadata {
        " Nested metadata has no fields unless the schema lists them or marks its parent \
         x-kubernetes-embedded-resource."
    } else {
        ""
    };
    let message = format!(
        "{} is not stored, and nothing says so: the server prunes what the schema does not \
         declare.{hint}",
        sent.path
    );
    let mut finding = Finding::warning(Code::NotApplied, message)
        .about(&sent.path)
        .at(case.in_body(&sent.location));
    case.offer(
        &mut finding,
        case.edit_body("Leave it out", &[case.omission(&sent.location)])
            .filter(|_| sent.value.is_scalar()),
    );
    Finding {
        wanted: Some(sent.value.clone()),
        ..finding
    }
}

fn withheld(case: &Case, sent: &Found, tool: Tool) -> Finding {
    let message = format!(
        "{} does not send {} as the manifest has it: it ignores that field, or gives it a value \
         of its own.",
        tool.name(),
        tail(&sent.path)
    );
    Finding::note(Code::NotApplied, message)
        .about(&sent.path)
        .at(case.in_body(&sent.location))
}

fn overruled(case: &Case, sent: &Found, stored: &Located, before: &Located) -> Finding {
    let (path, has) = (&sent.path, stored.value(&sent.path));
    let outcome = has.map_or("is missing from the result".into(), |value| {
        format!("ends up as {}", case.show(path, value))
    });
    let mut ty = case.kind.ty();
    let mut merge_key = None;
    for element in path.iter() {
        merge_key = element
            .as_field()
            .and_then(|name| ty.field(name)?.patch.merge_key.as_ref())
            .or(merge_key);
        ty = element.as_field().map_or(ty.item(), |name| ty.member(name));
    }
    let is_strategic = matches!(
        case.manner(),
        Manner::ClientSideApply | Manner::Patch(PatchType::Strategic)
    ) && case.kind.is_builtin();
    let why = match merge_key.filter(|_| is_strategic) {
        Some(key) if has.is_none() && before.get(path).is_some() && !has_twin(case, sent, key) => {
            format!(
                "A strategic patch matches and deletes these list items by {key} alone, so \
                 deleting one of two items with the same {key} deletes both."
            )
        }
        Some(key) => format!(
            "A strategic patch matches these list items by {key} alone, so items with the same \
             {key} become one. Server-side apply uses the list's full key."
        ),
        None if !releases::closed_gates(case.resolved, case.furthest()).is_empty() => {
            "The server drops a field whose feature gate is off, without a warning.".into()
        }
        None => "The server overrules it by the kind's own rules, or cannot store it in the \
                 object's storage version."
            .into(),
    };
    let asked = if sent.value.is_scalar() {
        format!(" as {}", case.show(path, sent.value))
    } else {
        String::new()
    };
    let message = format!(
        "The write succeeds, but {} is in {}{asked}, and {outcome}. {why}",
        tail(path),
        case.the_body()
    );
    let mut finding = Finding::warning(Code::NotApplied, message)
        .about(path)
        .at(case.in_body(&sent.location));
    if is_strategic && case.manner() == Manner::ClientSideApply {
        case.offer(&mut finding, Some(Fix::server_side()));
    }
    Finding {
        current: has.cloned(),
        wanted: Some(sent.value.clone()),
        ..finding
    }
}

/// Whether another item of the body's list has the same merge key.
fn has_twin(case: &Case, sent: &Found, key: &str) -> bool {
    let list = sent
        .location
        .split_last()
        .and_then(|(_, list)| case.body().value.at(list));
    let mut items = list.map_or(&[][..], Value::items).iter();
    // Each search reads the whole list, so their number is bounded.
    case.trials.as_ref().is_some_and(Trials::may_search)
        && items.any(|item| item != sent.value && item[key] == sent.value[key])
}

/// An empty list, or a null, in an apply looks like a request to clear the field, and is none.
fn empty_containers(case: &Case, result: &Value) -> Vec<Finding> {
    if !case.manner().is_server_side_apply() || !has_empty(&case.body().value) {
        return Vec::new();
    }
    let added = &compare(&case.body().value, result, case.kind.ty()).added;
    // An empty container in the config is a parent of what the result adds to it.
    let parents = with_ancestors(&outline(added)).difference(added);
    let empties = case
        .find_in_body(&parents)
        .0
        .into_iter()
        .filter(|sent| is_empty(sent.value));
    let empties: Vec<Found> = empties
        .filter(|sent| {
            !NEVER_OWNED.contains(&sent.path) && sent.path[0] != Element::Field("status".into())
        })
        .collect();
    let set = empties.iter().map(|sent| sent.path.clone()).collect();
    let (stored, live) = (
        case.find(Some(result), &set),
        case.find(case.resolved.stored.as_ref(), &set),
    );
    let findings = empties.iter().filter_map(|sent| {
        let owners: Vec<Owner> = case.others(
            case.owners_after
                .owners_where(&sent.path, |node| !node.children.is_empty()),
        );
        let (current, place) = (
            stored.value(&sent.path)?,
            &live
                .get(&sent.path)
                .filter(|_| !owners.is_empty())?
                .location,
        );
        let (name, shown) = (tail(&sent.path), case.show(&sent.path, current));
        let message = format!(
            "The config has {name}: {}, and the result still has {shown}. That only says that {} \
             wants nothing in it: an apply removes nothing that is owned by {}.",
            sent.value,
            case.who(),
            names(&owners)
        );
        let mut finding = Finding::warning(Code::NotApplied, message)
            .about(&sent.path)
            .at(case.in_body(&sent.location));
        case.offer(
            &mut finding,
            case.patch_live(
                format!("Remove {name} from the live object"),
                &[(place.clone(), None)],
            ),
        );
        Some(Finding {
            owners,
            current: Some(current.clone()),
            wanted: Some(sent.value.clone()),
            ..finding
        })
    });
    findings.collect()
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_list().is_some_and(|list| list.is_empty())
}

fn has_empty(value: &Value) -> bool {
    let mut members = value.entries().iter();
    is_empty(value)
        || members.any(|(_, member)| !member.is_scalar() && has_empty(member))
        || value.items().iter().any(has_empty)
}
