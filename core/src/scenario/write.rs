//! From a scenario to its file.

use super::{CLUSTER, Cache, Deploy, METHODS, ONE_OBJECT, Scenario, Step};
use crate::manifests::Input;
use crate::request::Method;

use crate::text::to_yaml;
use crate::value::Value;

/// A map's members in the order in which they read best.
type Members = Vec<(&'static str, Value)>;

fn present<const N: usize>(members: [(&'static str, Option<Value>); N]) -> Members {
    members
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
}

fn text(text: &str) -> Option<Value> {
    (!text.is_empty()).then(|| text.into())
}

fn count(count: usize) -> Value {
    i64::from(u32::try_from(count).unwrap_or(u32::MAX)).into()
}

fn input(input: &Input) -> Value {
    match input {
        Input::Text(text) => Value::from(&**text),
        Input::Value(value @ (Value::Map(_) | Value::List(_))) => value.clone(),
        // Written in place, a scalar would be taken for text or for nothing.
        Input::Value(scalar) => scalar.to_string().into(),
    }
}

fn schema(inputs: &[Input]) -> Value {
    match inputs {
        [only] if !matches!(only, Input::Value(Value::List(_))) => input(only),
        _ => Value::list(inputs.iter().map(input)),
    }
}

fn cache(cache: Cache) -> Value {
    Value::map([("lag", count(cache.lag)), ("retry", cache.retry.into())])
}

impl Step {
    fn time(&self) -> Option<Value> {
        let now = self.options.now.map(|now| now.to_string());
        now.or_else(|| self.unfinished_time.clone())
            .map(Value::from)
    }

    fn deploy_members(&self, deploy: &Deploy) -> Members {
        present([
            ("tool", text(deploy.tool.word())),
            ("release", deploy.release.as_deref().map(Value::from)),
            (
                "namespace",
                self.options.namespace.as_deref().map(Value::from),
            ),
            ("serverSide", deploy.server_side.map(Value::from)),
            ("forceConflicts", deploy.force_conflicts.map(Value::from)),
            ("takeOwnership", deploy.take_ownership.map(Value::from)),
            ("replace", deploy.replace.map(Value::from)),
            ("prune", deploy.prune.map(Value::from)),
            ("now", self.time()),
            ("previous", deploy.previous.as_ref().map(input)),
            ("manifests", Some(input(&self.body))),
        ])
    }

    fn members(&self) -> Members {
        let row = METHODS.iter().find(|row| Some(row.0) == self.method);
        let op = if self.deploy.is_some() {
            "deploy"
        } else {
            row.map_or("schema", |row| row.1)
        };
        let mut members = present([
            ("op", text(op)),
            ("note", text(&self.note)),
            ("cache", self.cache.map(cache)),
            ("schema", self.schema.as_deref().map(schema)),
        ]);
        if let Some(deploy) = &self.deploy {
            members.extend(self.deploy_members(deploy));
            return members;
        }
        let Some(&(method, _, patch_type)) = row else {
            return members;
        };
        members.extend(present([
            ("type", text(patch_type)),
            (
                "serverSide",
                (method == Method::KubectlServerSideApply).then(|| true.into()),
            ),
            ("manager", self.options.manager.as_deref().map(Value::from)),
            ("force", self.options.force.then(|| true.into())),
            (
                "subresource",
                self.options
                    .subresource
                    .map(|subresource| subresource.as_str().into()),
            ),
            (
                "fieldValidation",
                self.options
                    .field_validation
                    .as_ref()
                    .map(|word| word.as_str().into()),
            ),
            (
                "namespace",
                self.options.namespace.as_deref().map(Value::from),
            ),
            ("now", self.time()),
            ("target", self.target.as_deref().map(Value::from)),
            ("readAt", self.read_at.map(count)),
            (
                if self.has_edits() {
                    "edits"
                } else {
                    method.body_name().as_str()
                },
                Some(input(&self.body)),
            ),
        ]));
        members
    }
}

impl Scenario {
    /// All but the steps.
    fn head(&self) -> Members {
        let given = |text: &Option<String>| text.as_deref().map(Value::from);
        let version = if self.is_on_cluster() {
            CLUSTER
        } else {
            ONE_OBJECT
        };
        present([
            ("version", Some(version.into())),
            ("title", text(&self.title)),
            ("lesson", text(&self.lesson)),
            ("open", self.open.map(count)),
            ("kubernetes", given(&self.kubernetes.version)),
            ("featureGates", given(&self.kubernetes.feature_gates)),
            ("runtimeConfig", given(&self.kubernetes.runtime_config)),
            (
                "cache",
                (self.cache != Cache::default()).then(|| cache(self.cache)),
            ),
            (
                "schema",
                (!self.schema.is_empty()).then(|| schema(&self.schema)),
            ),
            ("live", self.live.as_ref().map(input)),
        ])
    }

    /// The scenario's file, which [`Scenario::parse`] reads back. Text is written as literal blocks
    /// where YAML allows.
    pub fn to_yaml(&self) -> String {
        let block = |members: Members| -> String {
            members
                .into_iter()
                .map(|member| to_yaml(&Value::map([member])))
                .collect()
        };
        let mut file = block(self.head());
        file.push_str(if self.steps.is_empty() {
            "steps: []\n"
        } else {
            "steps:\n"
        });
        for step in &self.steps {
            for (index, line) in block(step.members()).split_inclusive('\n').enumerate() {
                let margin = match (index, line) {
                    (0, _) => "- ",
                    (_, "\n") => "",
                    _ => "  ",
                };
                file.extend([margin, line]);
            }
        }
        file
    }
}

impl serde::Serialize for Scenario {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut file = Value::map(self.head());
        file.set(
            "steps",
            Value::list(self.steps.iter().map(|step| Value::map(step.members()))),
        );
        file.serialize(serializer)
    }
}

impl serde::Serialize for Step {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Value::map(self.members()).serialize(serializer)
    }
}
