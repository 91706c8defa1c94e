//! The object at one moment, and the words and look-ups that several views need.

use crate::fieldset::Element;
use crate::input::{Input, InputName, Pasted, Schema};
use crate::kinds::Kind;
use crate::ownership::{Managers, Operation, Owner, OwnerIndex};
use crate::schema::{Identity, Shape, TypeRef};
use crate::text::to_yaml;
use crate::typed::{Items, reconcile};
use crate::value::{Location, Step, Value, sort};

#[derive(Clone)]
pub(super) struct Subject {
    pub value: Value,
    schema: Option<Schema>,
}

impl Subject {
    pub fn new(value: &Value, schema: &Option<Schema>) -> Subject {
        Subject { value: value.clone(), schema: schema.clone() }
    }

    pub fn read(input: &Input, schema: &Option<Schema>) -> Option<Subject> {
        Some(Subject::new(&Pasted::objects(input, InputName::Live).ok()?.first()?.value, schema))
    }

    /// `Deployment web`.
    pub fn title(&self) -> String {
        format!("{} {}", self.value["kind"].text(), self.value["metadata"]["name"].text())
    }

    /// Types are deduced where the schema no longer has the object's version.
    pub fn kind(&self) -> Option<Kind<'_>> {
        let (version, name) = (self.value["apiVersion"].text(), self.value["kind"].text());
        Kind::find(self.schema.as_ref().map(Schema::catalog), version, name)
            .or_else(|_| Kind::find(None, "unknown/v1", name))
            .ok()
    }

    /// The owners as the next write will see them.
    pub fn managers(&self) -> OwnerIndex {
        let (mut managers, kind) = (Managers::of(&self.value).unwrap_or_default(), self.kind());
        for entry in &mut managers.0 {
            let kind = kind.as_ref().filter(|kind| kind.api_version == entry.owner.api_version);
            if let Some(fields) = kind.and_then(|kind| reconcile(&entry.fields, kind.ty())) {
                entry.fields = fields;
            }
        }
        OwnerIndex::new(managers)
    }
}

/// Where a path, as text, leads in a value. A key may hold dots, so each child that fits is tried.
pub(super) fn find(value: &Value, ty: TypeRef, path: &str) -> Option<Location> {
    if path.is_empty() {
        return Some(Location::default());
    }
    let within = |step: Step, child: &Value, ty: TypeRef, rest: Option<&str>| {
        let mut location = find(child, ty, rest?)?;
        location.0.insert(0, step);
        Some(location)
    };
    let items = Items::unsorted(value.items(), ty);
    let member = |(key, child): &(crate::value::Str, Value)| {
        within(Step::Key(key.clone()), child, ty.member(key), Some(path.strip_prefix('.')?.strip_prefix(key.as_str())?))
    };
    let item = |(at, item): (usize, &Value)| {
        let names =
            items.element(at).filter(|_| !ty.shape(value).is_leaf()).into_iter().chain([Element::Index(at as i64)]);
        names
            .filter_map(|name| path.strip_prefix(&name.to_string()))
            .find_map(|rest| within(Step::Index(at), item, ty.item(), Some(rest)))
    };
    value.entries().iter().find_map(member).or_else(|| value.items().iter().enumerate().find_map(item))
}

pub(super) fn type_at<'a>(ty: TypeRef<'a>, location: &[Step]) -> TypeRef<'a> {
    location.iter().fold(ty, |ty, step| match step {
        Step::Key(name) => ty.member(name),
        Step::Index(_) => ty.item(),
    })
}

/// How a value merges: a badge where that is worth one, and a sentence.
pub(super) fn merging(value: &Value, ty: TypeRef) -> (String, String) {
    const WHOLE: &str = "so it is owned and replaced as one value, and two managers cannot each have a part of it.";
    let (badge, sentence) = match ty.shape(value) {
        Shape::Scalar(_) => (
            "",
            "A single value. Managers that apply the same value share it, and one that applies another conflicts."
                .into(),
        ),
        Shape::Map(map) if map.atomic => ("atomic", format!("An atomic map, {WHOLE}")),
        Shape::Map(_) => ("", "A map that merges key by key, so each key can have its own owners.".into()),
        Shape::List(list) => match &list.identity {
            Identity::Atomic => ("atomic", format!("An atomic list, {WHOLE}")),
            Identity::Set => {
                ("set", "A set: items are told apart by their value, and each can have its own owners.".into())
            }
            Identity::Keys(keys) => {
                let keys = keys.iter().map(|key| key.as_str()).collect::<Vec<_>>().join(" and ");
                let sentence =
                    format!("A list whose items are told apart by {keys}, so each item can have its own owners.");
                return (format!("keyed by {keys}"), sentence);
            }
        },
    };
    (badge.into(), sentence)
}

pub(super) fn manager_name(name: &str) -> &str {
    if name.is_empty() { "(no name)" } else { name }
}

/// `helm`, `kubectl-edit · update`, `autoscaler · scale`.
fn label(owner: &Owner) -> String {
    let name = manager_name(&owner.manager);
    match (owner.subresource.as_str(), owner.operation) {
        ("", Operation::Apply) => name.into(),
        ("", Operation::Update) => format!("{name} · update"),
        (subresource, _) => format!("{name} · {subresource}"),
    }
}

/// By name, since the server's order changes with every write.
pub(super) fn labels(owners: &[Owner]) -> String {
    let mut labels: Vec<String> = owners.iter().map(label).collect();
    sort(&mut labels, Ord::cmp);
    if labels.is_empty() { "nobody".into() } else { labels.join(", ") }
}

pub(super) fn clip(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// A value in a few words.
pub(super) fn brief(value: &Value) -> String {
    let yaml = value.is_scalar().then(|| to_yaml(value)).filter(|yaml| yaml.lines().count() == 1);
    clip(yaml.unwrap_or_else(|| value.to_string()).trim_end(), 48)
}

/// A value in a few lines.
pub(super) fn excerpt(value: &Value) -> String {
    const LINES: usize = 14;
    let yaml = to_yaml(value);
    let more = yaml
        .lines()
        .count()
        .checked_sub(LINES)
        .filter(|more| *more > 0)
        .map(|more| format!("… {}", count(more, "more line")));
    yaml.lines().take(LINES).map(|line| clip(line, 200)).chain(more).collect::<Vec<_>>().join("\n")
}

pub(super) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
