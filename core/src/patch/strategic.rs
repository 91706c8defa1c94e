//! Strategic merge patch: a merge patch in which some lists merge by one key, steered by `$`
//! directives.

use super::directives::{DELETE_FROM, DIRECTIVE, ORDER, RETAIN_KEYS};
use super::order::{MergeKey, holds_maps, is_deletion};
use super::{StrategicError, StrategicFault, without_nulls};
use crate::schema::{GoType, PatchStrategy, TypeRef};
use crate::value::{Edit, Map, Str, Trail, Value, zip_entries};

/// Each patch item with a key that came before merges into the same item again, at the cost of that
/// item's size. This bounds the sum, in bytes.
const MAX_REMERGED: usize = 4 << 20;

static PLAIN: PatchStrategy = PatchStrategy {
    merge: false,
    retain_keys: false,
    replace: false,
    merge_key: None,
};

pub(crate) fn strategic_patch(
    target: &Value,
    patch: &Value,
    ty: TypeRef,
) -> Result<Value, StrategicError> {
    Merger {
        combining: false,
        remerged: 0,
    }
    .map(target, patch, ty, &Trail::Root)
}

/// One patch with the effect of both.
pub(super) fn combine(first: &Value, second: &Value, ty: TypeRef) -> Result<Value, StrategicError> {
    Merger {
        combining: true,
        remerged: 0,
    }
    .map(first, second, ty, &Trail::Root)
}

pub(super) fn strategy_of<'a>(ty: TypeRef<'a>, name: &str) -> &'a PatchStrategy {
    ty.field(name).map_or(&PLAIN, |field| &field.patch)
}

pub(super) fn at(trail: &Trail) -> impl Fn(StrategicFault) -> StrategicError {
    move |fault| StrategicError {
        location: trail.location(),
        fault,
    }
}

/// The members whose names begin with a directive, each with the field that it is about if it names
/// one.
fn directives<'a>(
    patch: &'a Value,
    prefix: &str,
) -> impl Iterator<Item = (&'a Str, Option<&'a str>, &'a Value)> {
    let entries = patch.entries().iter();
    entries.filter_map(move |(key, value)| {
        Some((key, key.strip_prefix(prefix)?.strip_prefix('/'), value))
    })
}

fn is_list_directive(name: &str) -> bool {
    name.starts_with(ORDER) || name.starts_with(DELETE_FROM)
}

/// A value that meets nothing to merge with loses each map that has a `$patch`, whatever that says.
fn without_directives(value: &Value) -> Option<Value> {
    match value {
        Value::Map(map) if map.get(DIRECTIVE).is_some() => None,
        Value::Map(map) => {
            let kept = map
                .entries()
                .iter()
                .filter_map(|(key, value)| Some((key.clone(), without_directives(value)?)));
            Some(Map::from_sorted(kept.collect()).into())
        }
        Value::List(list) => Some(Value::list(list.iter().filter_map(without_directives))),
        _ => Some(value.clone()),
    }
}

fn retained(target: &Value, patch: &Value) -> Result<Value, StrategicFault> {
    let Some(names) = patch.get(RETAIN_KEYS) else {
        return Ok(target.clone());
    };
    let names = MergeKey(None).positions(names.as_list().ok_or(StrategicFault::RetainKeys)?);
    let is_named = |name: &Str| names.first(&name.clone().into()).is_some();
    let sets = |(name, value): &&(Str, Value)| {
        !value.is_null() && name != RETAIN_KEYS && !is_list_directive(name)
    };
    if !patch
        .entries()
        .iter()
        .filter(sets)
        .all(|(name, _)| is_named(name))
    {
        return Err(StrategicFault::RetainKeys);
    }
    Ok(Map::from_sorted(
        target
            .entries()
            .iter()
            .filter(|(name, _)| is_named(name))
            .cloned()
            .collect(),
    )
    .into())
}

struct Merger {
    /// Whether the target is itself a patch, so that nulls and directives carry over instead of
    /// taking effect.
    combining: bool,
    remerged: usize,
}

/// A list field: its items' type, and how it merges.
#[derive(Clone, Copy)]
struct ListRule<'a> {
    item: TypeRef<'a>,
    merges: bool,
    key: MergeKey<'a>,
}

impl Merger {
    /// The server looks strategies up in Go structs, and fails wherever there is none.
    fn strategy<'a>(
        &self,
        ty: TypeRef<'a>,
        name: &str,
    ) -> Result<&'a PatchStrategy, StrategicFault> {
        let has_fields = ty.map.as_ref().is_some_and(|map| !map.fields.is_empty());
        match ty.name.rsplit('.').next().unwrap_or_default() {
            _ if self.combining || ty.field(name).is_some() => Ok(strategy_of(ty, name)),
            owner if has_fields || ty.go != GoType::Plain => {
                Err(StrategicFault::UnknownField(owner.into(), name.into()))
            }
            _ => Err(StrategicFault::InsideMap),
        }
    }

    fn list_rule<'a>(&self, ty: TypeRef<'a>, name: &str) -> Result<ListRule<'a>, StrategicFault> {
        let strategy = self.strategy(ty, name)?;
        Ok(ListRule {
            item: ty.member(name).item(),
            merges: strategy.merge,
            key: MergeKey(strategy.merge_key.as_ref()),
        })
    }

    fn map(
        &mut self,
        target: &Value,
        patch: &Value,
        ty: TypeRef,
        trail: &Trail,
    ) -> Result<Value, StrategicError> {
        match patch.get(DIRECTIVE).map(Value::text) {
            None => {}
            Some("delete") => return Ok(Value::empty_map()),
            Some("replace") => {
                let mut replacement = patch.clone();
                replacement.remove(DIRECTIVE);
                return Ok(replacement);
            }
            Some(_) => {
                return Err(at(&trail.key(DIRECTIVE))(StrategicFault::UnknownDirective(
                    patch.clone(),
                )));
            }
        }
        let target = if self.combining {
            target.clone()
        } else {
            retained(target, patch).map_err(at(&trail.key(RETAIN_KEYS)))?
        };
        let mut ordered = Vec::new();
        for (directive, name, order) in directives(patch, ORDER) {
            let here = trail.key(directive);
            let order = order
                .as_list()
                .ok_or_else(|| StrategicFault::NotAList(order.clone()))
                .map_err(at(&here))?;
            let name = name
                .ok_or(StrategicFault::MalformedOrder)
                .map_err(at(&here))?;
            let rule = self.list_rule(ty, name).map_err(at(&here))?;
            let list = self.ordered_list(
                target.get(name),
                patch.get(name),
                order,
                rule,
                &trail.key(name),
            )?;
            ordered.extend(list.map(|list| (name.into(), list)));
        }
        let ordered = Map::from_sorted(ordered);

        let mut members = Vec::new();
        for (name, old, new) in zip_entries(target.entries(), patch.entries()) {
            let is_directive = name == RETAIN_KEYS || is_list_directive(name);
            let member = match (ordered.get(name), new) {
                (Some(list), _) => Some(list.clone()),
                (_, Some(new)) if is_directive && self.combining => Some(new.clone()),
                (_, Some(new)) if !is_directive => {
                    self.member(old, new, ty, name, &trail.key(name))?
                }
                _ => old.cloned(),
            };
            members.extend(member.map(|member| (name.clone(), member)));
        }
        let merged = Map::from_sorted(members);
        Ok(if self.combining {
            merged
        } else {
            self.delete_from_lists(merged, patch, ty, trail)?
        }
        .into())
    }

    fn member(
        &mut self,
        old: Option<&Value>,
        new: &Value,
        ty: TypeRef,
        name: &str,
        trail: &Trail,
    ) -> Result<Option<Value>, StrategicError> {
        Ok(match (old, new) {
            (_, Value::Null) => self.combining.then_some(Value::Null),
            (Some(old @ Value::Map(_)), Value::Map(_)) => {
                match self.strategy(ty, name).map_err(at(trail))?.replace {
                    true => Some(new.clone()),
                    false => Some(self.map(old, new, ty.member(name), trail)?),
                }
            }
            (Some(Value::List(old)), Value::List(new)) => {
                let rule = self.list_rule(ty, name).map_err(at(trail))?;
                Some(self.list(old, new, rule, trail)?.into())
            }
            _ if self.combining => without_directives(new),
            _ => without_directives(&without_nulls(new)),
        })
    }

    fn delete_from_lists(
        &mut self,
        map: Map,
        patch: &Value,
        ty: TypeRef,
        trail: &Trail,
    ) -> Result<Map, StrategicError> {
        let mut edited = Vec::new();
        for (directive, name, doomed) in directives(patch, DELETE_FROM) {
            let here = trail.key(directive);
            let name = name
                .ok_or(StrategicFault::MalformedDeletionList)
                .map_err(at(&here))?;
            let list = match (map.get(name), doomed) {
                (_, Value::Null) => Value::Null,
                (Some(Value::List(items)), Value::List(doomed)) if !items.is_empty() => {
                    let rule = self.list_rule(ty, name).map_err(at(&here))?;
                    if holds_maps(items, doomed).map_err(at(&here))? {
                        self.list(
                            items,
                            doomed,
                            ListRule {
                                merges: true,
                                ..rule
                            },
                            &here,
                        )?
                        .into()
                    } else {
                        let doomed = MergeKey(None).positions(doomed);
                        Value::list(
                            items
                                .iter()
                                .filter(|item| doomed.first(item).is_none())
                                .cloned(),
                        )
                    }
                }
                _ => continue,
            };
            edited.push((name.into(), list));
        }
        let edited = Map::from_sorted(edited);
        let edit = |name: &Str, _: &Value| match edited.get(name) {
            Some(Value::Null) => Edit::Remove,
            list => list.cloned().into(),
        };
        Ok(map.rewrite(edit).unwrap_or(map))
    }

    /// A list for which the patch has a `$setElementOrder`.
    fn ordered_list(
        &mut self,
        old: Option<&Value>,
        new: Option<&Value>,
        order: &[Value],
        rule: ListRule,
        trail: &Trail,
    ) -> Result<Option<Value>, StrategicError> {
        let fail = at(trail);
        if let Some(misfit) = old
            .into_iter()
            .chain(new)
            .find(|value| value.as_list().is_none())
        {
            return Err(fail(StrategicFault::NotAList(misfit.clone())));
        }
        let [live, patch] = [old, new].map(|list| list.map_or(&[][..], Value::items));
        rule.key.check_order(patch, order).map_err(&fail)?;
        let merged = match (old, new) {
            (None, None) => return Ok(None),
            (Some(_), None) => live.to_vec(),
            (None, Some(_)) => patch.iter().filter_map(without_directives).collect(),
            (Some(_), Some(_)) => self.list(live, patch, rule, trail)?,
        };
        let mut seen = live.to_vec();
        if holds_maps(live, patch).map_err(&fail)? && rule.merges {
            // The server deletes and appends in the very memory that it then takes for the live
            // order. So as many new items as were deleted count as having been at the
            // live list's end.
            seen = survivors(live, patch, rule.key);
            seen.extend(additions(&seen, patch, rule.key));
            seen.truncate(live.len());
        }
        Ok(Some(
            rule.key.arrange(merged, order, &seen).map_err(fail)?.into(),
        ))
    }

    fn list(
        &mut self,
        live: &[Value],
        patch: &[Value],
        rule: ListRule,
        trail: &Trail,
    ) -> Result<Vec<Value>, StrategicError> {
        let (fail, key) = (at(trail), rule.key);
        if !rule.merges || live.is_empty() && patch.is_empty() {
            return Ok(patch.to_vec());
        }
        if !holds_maps(live, patch).map_err(&fail)? {
            return key
                .arrange(
                    additions(&[], &[live, patch].concat(), MergeKey(None)),
                    patch,
                    live,
                )
                .map_err(fail);
        }
        key.0.ok_or(StrategicFault::UnkeyedList).map_err(&fail)?;
        let (mut plain, mut replaces) = (Vec::new(), false);
        for (index, item) in patch.iter().enumerate() {
            let here = trail.index(index);
            match item.get(DIRECTIVE).map(Value::text) {
                None => plain.push(item.clone()),
                Some("replace") => replaces = true,
                Some("delete") => key.require_all(&patch[index..=index]).map_err(at(&here))?,
                Some("merge") => return Err(at(&here)(StrategicFault::MergeDirective)),
                Some(_) => return Err(at(&here)(StrategicFault::UnknownDirective(item.clone()))),
            }
        }
        if replaces {
            return key.arrange(plain.clone(), &[], &plain).map_err(fail);
        }

        let live = survivors(live, patch, key);
        let all = [&live[..], &plain].concat();
        let positions = key.positions(&all);
        let mut slots: Vec<Option<Value>> = live.iter().cloned().map(Some).collect();
        slots.resize(all.len(), None);
        let mut touched = vec![false; all.len()];
        for (index, item) in patch
            .iter()
            .enumerate()
            .filter(|(_, item)| item.get(DIRECTIVE).is_none())
        {
            let here = trail.index(index);
            let Some(position) = positions.first(key.require(item).map_err(at(&here))?) else {
                continue;
            };
            if std::mem::replace(&mut touched[position], true) {
                self.remerged += slots[position].as_ref().map_or(0, Value::weight);
            }
            slots[position] = Some(match &slots[position] {
                _ if self.remerged > MAX_REMERGED => {
                    return Err(at(&here)(StrategicFault::TooRepetitive));
                }
                Some(old) => self.map(old, item, rule.item, &here)?,
                None => item.clone(),
            });
        }
        key.arrange(slots.into_iter().flatten().collect(), &plain, &live)
            .map_err(fail)
    }
}

/// The live items that no `$patch: delete` names. One deletion takes every item with its key.
fn survivors(live: &[Value], patch: &[Value], key: MergeKey) -> Vec<Value> {
    let deletions: Vec<Value> = patch
        .iter()
        .filter(|item| is_deletion(item))
        .cloned()
        .collect();
    let deletions = key.positions(&deletions);
    live.iter()
        .filter(|item| deletions.first(key.of(item)).is_none())
        .cloned()
        .collect()
}

/// The first patch item of each key that `live` does not have.
fn additions(live: &[Value], patch: &[Value], key: MergeKey) -> Vec<Value> {
    let all: Vec<Value> = live
        .iter()
        .chain(patch.iter().filter(|item| item.get(DIRECTIVE).is_none()))
        .cloned()
        .collect();
    let positions = key.positions(&all);
    let new = all.iter().enumerate().skip(live.len());
    new.filter(|(index, item)| positions.first(key.of(item)) == Some(*index))
        .map(|(_, item)| item.clone())
        .collect()
}
