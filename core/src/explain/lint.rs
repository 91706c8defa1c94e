//! Faults in a schema: those for which the server refuses it, and those that show only when
//! somebody applies.

use super::code::Code;
use super::finding::{About, Finding, Fix, Severity};
use super::schema_edits::{
    Document, Remedy, SchemaProblem, choose_keys, documents, is_scalar_schema, markers,
};
use super::trials::Budget;
use super::words::{listed, untracked};
use super::{refused_definition, webhook};
use crate::manifests::{InputName, Locator, Schema};
use crate::release::Release;
use crate::schema::{
    LIST_KEYS, LIST_TYPE, ListFault, bare_schema, is_inline_list, is_required, list_fault,
    version_schemas,
};
use crate::text::TextEdit;
use crate::value::{Location, Quoted, Str, Value};

const MAP_TYPE: &str = "x-kubernetes-map-type";

/// See [`lint`](crate::lint).
pub(crate) fn lint(schema: &Schema) -> Vec<Finding> {
    let schema = &schema.detached();
    let budget = Budget::for_bytes(
        schema
            .documents()
            .iter()
            .map(|(_, document)| document.value.weight())
            .sum(),
    );
    let mut all = survey(schema, None);
    all.sort_by_key(|one| one.finding.severity);
    let mut locators: Vec<Option<Locator>> = schema.inputs().iter().map(|_| None).collect();
    let findings = all.into_iter().map(
        |SchemaProblem {
             mut finding,
             document,
             at,
             remedies,
         }| {
            let is_cured = |remedy: &Remedy, fix: &Fix| {
                let inputs = fix.request.schema.as_deref().unwrap_or_default();
                // How a list merges has no bearing on whether the types can be read.
                let mended = match remedy {
                    Remedy::Key(..) | Remedy::Atomic(_) => schema.with_documents_of(inputs),
                    Remedy::Edit(..) => schema.mended(inputs),
                };
                mended.is_ok_and(|mended| {
                    let mended = mended.on(schema.release());
                    let left = survey(&mended, Some(&finding));
                    !left.iter().any(|other| other.is_at(document, &finding))
                })
            };
            let fixes = remedies.iter().filter_map(|remedy| {
                budget.spend()?;
                remedy.fix(document).filter(|fix| is_cured(remedy, fix))
            });
            finding.fixes = fixes.collect();
            let locator = &mut locators[document.input];
            *locator = locator.take().or_else(|| schema.locator(document.index));
            let span = locator
                .as_ref()
                .and_then(|locator| locator.nearest(document.manifest, &at));
            finding.at((InputName::Schema, span))
        },
    );
    findings.collect()
}

impl SchemaProblem<'_> {
    fn is_at(&self, document: Document, finding: &Finding) -> bool {
        let same_document = self.document.input == document.input
            && self.document.manifest.key() == document.manifest.key();
        same_document && (self.finding.code, &self.finding.about) == (finding.code, &finding.about)
    }
}

/// A list or map in a schema, and the path of the field that it describes, with `[*]` for any item.
struct Container<'a> {
    path: String,
    version: &'a str,
    at: Location,
    schema: &'a Value,
}

/// With a `goal`, only the containers on the way to that path.
fn collect<'a>(
    schema: &'a Value,
    version: &'a str,
    path: &str,
    at: Location,
    goal: Option<&str>,
    found: &mut Vec<Container<'a>>,
) {
    let mut child = |schema: &'a Value, path: String, at: &dyn Fn() -> Location| {
        let is_on_the_way = goal.is_none_or(|goal| goal.starts_with(&path));
        if is_on_the_way && schema.as_map().is_some() && !is_scalar_schema(schema) {
            collect(schema, version, &path, at(), goal, found);
        }
    };
    for (name, property) in schema["properties"].entries() {
        child(property, format!("{path}.{name}"), &|| {
            at.key("properties").key(name)
        });
    }
    child(&schema["items"], format!("{path}[*]"), &|| at.key("items"));
    child(
        &schema["additionalProperties"],
        format!("{path}.*"),
        &|| at.key("additionalProperties"),
    );
    found.push(Container {
        path: path.to_owned(),
        version,
        at,
        schema,
    });
}

/// All faults, or at least those that may be the one that is `sought`.
fn survey<'a>(schema: &'a Schema, sought: Option<&Finding>) -> Vec<SchemaProblem<'a>> {
    // Validating a CRD costs far more than the rest, and needs all of its lists.
    let validates = sought.is_none_or(|finding| finding.code == Code::InvalidDefinition);
    let goal = match sought.and_then(|finding| finding.about.as_ref()) {
        Some(About::Pattern(path)) if !validates => Some(path.as_str()),
        _ => None,
    };
    let mut faults = Vec::new();
    for document in documents(schema) {
        let value = &document.manifest.value;
        let mut containers = Vec::new();
        let versions = version_schemas(value)
            .into_iter()
            .filter_map(|(version, place)| Some((version["name"].text(), place?)));
        for (version, place) in versions.chain(bare_schema(value).map(|place| ("", place))) {
            collect(
                value.at(&place).unwrap_or(&Value::Null),
                version,
                "",
                place,
                goal,
                &mut containers,
            );
        }
        for keys in [&["definitions"][..], &["components", "schemas"]] {
            let published = value
                .get_in(keys)
                .map_or(&[][..], Value::entries)
                .iter()
                .filter(|(name, _)| !name.starts_with("io.k8s.api"));
            published.for_each(|(name, schema)| {
                collect(
                    schema,
                    "",
                    name,
                    Location::of_keys(keys).key(name),
                    goal,
                    &mut containers,
                )
            });
        }
        containers.sort_by(|a, b| a.path.cmp(&b.path));
        for same in containers.chunk_by(|a, b| a.path == b.path) {
            faults.extend(check_list(document, same).or_else(|| check_versions(document, same)));
        }
        faults.extend(merge_schema_sets(document));
        faults.extend(webhook::faults(document));
        if validates {
            containers.retain(|list| {
                judge_list(list, schema.release()).is_some_and(|one| one.1 == Severity::Error)
            });
            let mut explained: Vec<Location> = containers.into_iter().map(|list| list.at).collect();
            explained.sort();
            faults.extend(refused_definition::faults(document, &explained));
        }
    }
    faults
}

/// One field's schema in each version that has it. The versions that have the first fault are
/// mended together.
fn check_list<'a>(document: Document<'a>, same: &[Container]) -> Option<SchemaProblem<'a>> {
    let mut faulty = same
        .iter()
        .filter_map(|list| Some((list, judge_list(list, document.schema.release())?)));
    let (first, (code, severity, mut message)) = faulty.next()?;
    let lists: Vec<Location> = [first]
        .into_iter()
        .chain(
            faulty
                .filter(|(_, fault)| fault.0 == code)
                .map(|(list, _)| list),
        )
        .map(|list| list.at.clone())
        .collect();
    let item = &first.schema["items"];
    let declared = first.schema[LIST_KEYS]
        .items()
        .iter()
        .map(|key| Str::from(key.text()))
        .collect();
    let keys = if code == Code::ListKeyOptional {
        Some(declared)
    } else {
        choose_keys(item, &[])
    };
    let mut remedies = Vec::new();
    if let Some(keys) = keys {
        message += &format!(
            " With kubebuilder, mark the field {}, and make each key required.",
            markers(&keys)
        );
        remedies.push(Remedy::Key(lists.clone(), keys));
    }
    remedies.push(Remedy::Atomic(lists));
    let keyword = if !matches!(code, Code::SetOfObjects | Code::AtomicByOmission) {
        LIST_KEYS
    } else {
        LIST_TYPE
    };
    Some(SchemaProblem {
        finding: Finding::new(code, severity, message).about(first.path.as_str()),
        document,
        at: first.at.key(keyword),
        remedies,
    })
}

/// A finding's code, and what is wrong in words that follow the list's path.
fn refusal(fault: ListFault) -> (Code, String) {
    let keyed_by = |code, key, why| (code, format!("is keyed by {}, which {why}", Quoted(key)));
    match fault {
        ListFault::NoKeys => (
            Code::ListKeyMissing,
            format!("is a keyed list with no {LIST_KEYS}"),
        ),
        ListFault::Undeclared(key) => {
            keyed_by(Code::ListKeyMissing, key, "its items do not declare")
        }
        ListFault::NotScalar(key) => keyed_by(
            Code::ListKeyNotScalar,
            key,
            "is not a string, number or boolean",
        ),
        ListFault::Optional(key) => keyed_by(
            Code::ListKeyOptional,
            key,
            "is neither required nor defaulted",
        ),
        ListFault::Nullable(key) => keyed_by(Code::ListKeyInvalid, key, "is nullable"),
        ListFault::Repeated(key) => keyed_by(Code::ListKeyInvalid, key, "is named twice"),
        ListFault::KeysOfUnkeyed => (
            Code::ListKeyInvalid,
            format!("has {LIST_KEYS} without `{LIST_TYPE}: map`"),
        ),
        ListFault::NullableItems => (
            Code::ListKeyInvalid,
            "tells its items apart and lets them be null".into(),
        ),
        ListFault::UntypedItems => (
            Code::ListKeyInvalid,
            "is keyed, and its items lack `type: object`".into(),
        ),
    }
}

/// A list is atomic unless it says otherwise, and an object only if it says so.
fn is_atomic(schema: &Value) -> bool {
    let marker = if schema["type"].text() == "array" {
        schema.get(LIST_TYPE)
    } else {
        Some(&schema[MAP_TYPE])
    };
    marker.is_none_or(|marker| marker.text() == "atomic")
}

fn judge_list(list: &Container, release: Release) -> Option<(Code, Severity, String)> {
    let (path, item) = (&list.path, &list.schema["items"]);
    let error = |code, message| Some((code, Severity::Error, message));
    if let Some((code, why)) = list_fault(list.schema).map(refusal) {
        return error(
            code,
            format!("{path} {why}, so the server refuses the CRD."),
        );
    }
    match list.schema[LIST_TYPE].text() {
        _ if !is_inline_list(list.schema) => None,
        "set" if matches!(item["type"].text(), "object" | "array") => error(
            Code::SetOfObjects,
            format!(
                "{path} is a set of {}s. The server {} can track only sets of strings, numbers \
                 and booleans: every apply that meets an item is refused, and an update that \
                 writes one {}.",
                item["type"].text().replace("array", "list"),
                if is_atomic(item) {
                    "accepts the CRD, but"
                } else {
                    "refuses the CRD unless they are atomic, and even then"
                },
                untracked(release)
            ),
        ),
        "" if list.schema.get("x-kubernetes-patch-strategy").is_none() => {
            let has = |name: &str| is_scalar_schema(&item["properties"][name]);
            let is_conditions =
                has("type") && has("status") && path.to_ascii_lowercase().ends_with("conditions");
            // Inside another list's items, keys would change nothing unless that list is keyed too.
            let looks_keyed =
                is_conditions || has("name") && is_required(item, "name") && !path.contains("[*]");
            let message = format!(
                "{path} has no {LIST_TYPE}, so it is atomic: one manager owns all of it, and two \
                 that each want an item conflict or overwrite each other. If that is meant, say \
                 so."
            );
            looks_keyed.then_some((
                Code::AtomicByOmission,
                if is_conditions {
                    Severity::Warning
                } else {
                    Severity::Note
                },
                message,
            ))
        }
        _ => None,
    }
}

fn check_versions<'a>(document: Document<'a>, same: &[Container]) -> Option<SchemaProblem<'a>> {
    let describe = |schema: &Value| match (schema["type"].text(), schema[LIST_TYPE].text()) {
        ("array", "map") => {
            let mut keys: Vec<String> = schema[LIST_KEYS]
                .items()
                .iter()
                .map(|key| key.text().to_owned())
                .collect();
            keys.sort();
            format!("keyed by {}", listed(keys))
        }
        ("array", "set") => "a set".into(),
        ("array", _) => "atomic".into(),
        _ => schema[MAP_TYPE].as_str().unwrap_or("granular").to_owned(),
    };
    let storage = document.manifest.value["spec"]["versions"]
        .items()
        .iter()
        .find(|version| version["storage"].is_true());
    let model = same
        .iter()
        .find(|one| storage.is_some_and(|storage| storage["name"].text() == one.version))
        .or(same.first())?;
    let others: Vec<&Container> = same
        .iter()
        .filter(|one| {
            one.schema["type"] == model.schema["type"]
                && describe(one.schema) != describe(model.schema)
        })
        .collect();
    let other = others.first()?;
    let message = format!(
        "{} is {} in {} and {} in {}. Each owner is recorded in its own version, so what \
         conflicts and what is pruned depends on the version that each writer uses.",
        model.path,
        describe(model.schema),
        model.version,
        describe(other.schema),
        other.version
    );
    let edits = others.iter().flat_map(|other| {
        [LIST_TYPE, LIST_KEYS, MAP_TYPE].map(|keyword| match model.schema.get(keyword) {
            Some(value) => TextEdit::Set(other.at.key(keyword), value.clone()),
            None => TextEdit::Remove(other.at.key(keyword)),
        })
    });
    let remedies = vec![Remedy::Edit(
        format!("Make every version as {} is", model.version),
        edits.collect(),
    )];
    Some(SchemaProblem {
        finding: Finding::warning(Code::VersionsDisagree, message).about(model.path.as_str()),
        document,
        at: other.at.key(LIST_TYPE),
        remedies,
    })
}

/// Sets of objects or lists in a structured-merge-diff schema.
fn merge_schema_sets(document: Document<'_>) -> Vec<SchemaProblem<'_>> {
    fn lists<'v>(value: &'v Value, path: &str, at: Location, found: &mut Vec<Container<'v>>) {
        let path = value["name"]
            .as_str()
            .map_or(path.to_owned(), |name| format!("{path}.{name}"));
        value
            .items()
            .iter()
            .enumerate()
            .for_each(|(index, item)| lists(item, &path, at.index(index), found));
        value
            .entries()
            .iter()
            .filter(|(_, member)| !member.is_scalar())
            .for_each(|(key, member)| lists(member, &path, at.key(key), found));
        if value["elementRelationship"].text() == "associative" && value["keys"].items().is_empty()
        {
            found.push(Container {
                path,
                version: "",
                at,
                schema: value,
            });
        }
    }
    let (types, mut sets) = (&document.manifest.value["types"], Vec::new());
    lists(types, "", Location::of_keys(&["types"]), &mut sets);
    let named = Value::map(
        types
            .items()
            .iter()
            .map(|entry| (entry["name"].text(), entry.clone())),
    );
    let faults = sets.into_iter().filter_map(|set| {
        let item = &set.schema["elementType"];
        let item = named.get(item["namedType"].text()).unwrap_or(item);
        let message = format!(
            "{} is an associative list of maps or lists with no keys, so no item of it can be \
             applied. Give it keys, or make it atomic.",
            set.path
        );
        let finding = Finding::error(Code::SetOfObjects, message).about(set.path.as_str());
        let fields = Value::map(
            item["map"]["fields"]
                .items()
                .iter()
                .filter(|field| field["type"].get("scalar").is_some())
                .map(|field| {
                    (
                        field["name"].text(),
                        Value::map([("type", "string".into())]),
                    )
                }),
        );
        let keyed = choose_keys(&Value::map([("properties", fields)]), &[])
            .map(|keys| Remedy::Key(vec![set.at.clone()], keys));
        let remedies = keyed
            .into_iter()
            .chain([Remedy::Atomic(vec![set.at.clone()])])
            .collect();
        (item.get("scalar").is_none() && item.get("namedType").is_none()).then(|| SchemaProblem {
            finding,
            document,
            at: set.at.key("elementRelationship"),
            remedies,
        })
    });
    faults.collect()
}
