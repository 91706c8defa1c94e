//! What a client asks before it starts: the version, health, and which resources there are.
//!
//! Discovery is by group. A client that asks for the aggregated form takes this one too.

use super::failure::{Failure, texts};
use super::resource::Resource;
use super::{Cluster, Response};
use crate::value::Value;

const VERBS: &str = "create delete deletecollection get list patch update watch";
const SUBRESOURCE_VERBS: &str = "get patch update";

fn words(text: &str, separator: char) -> Value {
    let words = text.split(separator).filter(|word| !word.is_empty());
    Value::list(words.map(Value::from))
}

/// The greater is the more preferred: stable, then beta, then alpha, each by its numbers.
fn priority(version: &str) -> Option<(u8, u64, u64)> {
    let rest = version.strip_prefix('v')?;
    for (rank, stage) in [(0, "alpha"), (1, "beta")] {
        if let Some((major, minor)) = rest.split_once(stage) {
            return Some((rank, major.parse().ok()?, minor.parse().ok()?));
        }
    }
    Some((2, rest.parse().ok()?, 0))
}

fn document(kind: &str, mut members: Value) -> Value {
    members.set("apiVersion", "v1");
    members.set("kind", kind);
    members
}

impl Cluster {
    /// Answers for any path that names no resource.
    pub(super) fn describe(&self, parts: &[&str], accept: &str) -> Result<Response, Failure> {
        let value = match *parts {
            ["healthz" | "livez" | "readyz"] => {
                return Ok(Response::new(200, "text/plain; charset=utf-8", "ok".into()));
            }
            ["openapi", ref rest @ ..] => return self.openapi(rest, accept),
            ["metrics" | "logs" | "debug", ..] => return Err(Failure::not_served(parts[0])),
            ["version"] => Some(self.version()),
            ["api"] => Some(Value::map([
                ("kind", "APIVersions".into()),
                ("versions", words("v1", ' ')),
                ("serverAddressByClientCIDRs", Value::list([])),
            ])),
            ["apis"] => Some(document("APIGroupList", self.groups())),
            ["apis", name] => self.group(name).map(|group| document("APIGroup", group)),
            ["api", "v1"] => self.resource_list("v1").map(|mut list| {
                list.remove("apiVersion");
                list
            }),
            ["apis", group, version] => self.resource_list(&format!("{group}/{version}")),
            _ => None,
        };
        Ok(Response::json(
            200,
            &value.ok_or_else(Failure::no_such_path)?,
        ))
    }

    fn version(&self) -> Value {
        let minor = self.store.release.minor().to_string();
        // Typed clients insist on every member.
        let unknown = [
            "gitCommit",
            "gitTreeState",
            "buildDate",
            "goVersion",
            "platform",
        ];
        let mut version = Value::map(unknown.map(|key| (key, "".into())));
        version.set("major", "1");
        version.set("minor", minor);
        version.set("gitVersion", self.git_version());
        version.set("compiler", "fieldlens");
        version
    }

    /// Of two resources with one name, kubectl takes that of the earlier group: the built-in one.
    fn groups(&self) -> Value {
        let mut names = Vec::new();
        for resource in &self.resources.0 {
            if !names.contains(&resource.group()) {
                names.push(resource.group());
            }
        }
        let groups = names.into_iter().filter_map(|name| self.group(name));
        Value::map([("groups", Value::list(groups))])
    }

    fn group(&self, name: &str) -> Option<Value> {
        let mut versions: Vec<&str> = Vec::new();
        for resource in self.resources.0.iter().filter(|one| one.group() == name) {
            let own = resource.version();
            if !name.is_empty() && !versions.contains(&own) {
                let before = |other: &&str| (priority(other), own) > (priority(own), *other);
                versions.insert(versions.partition_point(before), own);
            }
        }
        let entry = |version: &&str| {
            texts(&[
                ("groupVersion", &format!("{name}/{version}")),
                ("version", version),
            ])
        };
        Some(Value::map([
            ("name", name.into()),
            ("preferredVersion", entry(versions.first()?)),
            ("versions", Value::list(versions.iter().map(entry))),
        ]))
    }

    fn resource_list(&self, api_version: &str) -> Option<Value> {
        let mut entries = Vec::new();
        for resource in self
            .resources
            .0
            .iter()
            .filter(|one| one.api_version == api_version)
        {
            let entry = |suffix: &str, verbs: &str| {
                Value::map([
                    ("name", format!("{}{suffix}", resource.plural).into()),
                    ("singularName", "".into()),
                    ("namespaced", resource.is_namespaced.into()),
                    ("kind", resource.kind.clone().into()),
                    ("verbs", words(verbs, ' ')),
                ])
            };
            if resource.is("", "Namespace") {
                let verbs = VERBS.replace("deletecollection", "");
                entries.push(self.named(resource, entry("", &verbs)));
                entries.push(entry("/finalize", "update"));
            } else {
                entries.push(self.named(resource, entry("", VERBS)));
            }
            if resource.has_scale {
                let mut scale = entry("/scale", SUBRESOURCE_VERBS);
                scale.set("group", "autoscaling");
                scale.set("version", "v1");
                scale.set("kind", "Scale");
                entries.push(scale);
            }
            entries.extend(
                resource
                    .has_status
                    .then(|| entry("/status", SUBRESOURCE_VERBS)),
            );
        }
        let list = |entries: Vec<Value>| {
            Value::map([
                ("groupVersion", api_version.into()),
                ("resources", entries.into()),
            ])
        };
        (!entries.is_empty()).then(|| document("APIResourceList", list(entries)))
    }

    /// Adds the other names by which kubectl knows a resource.
    fn named(&self, resource: &Resource, mut entry: Value) -> Value {
        let names = &resource.definition["spec"]["names"];
        let singular = names["singular"].as_str().map(str::to_owned);
        entry.set(
            "singularName",
            singular.unwrap_or_else(|| resource.kind.to_lowercase()),
        );
        let (short, categories) = self.built_in_names(resource);
        for (key, built_in) in [("shortNames", short), ("categories", categories)] {
            match built_in {
                "" => entry.copy_in(&[key], names),
                _ => entry.set(key, words(built_in, ',')),
            }
        }
        entry
    }
}
