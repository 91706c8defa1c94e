//! From a file to a scenario.

use super::{CLUSTER, Cache, Deploy, METHODS, ONE_OBJECT, Scenario, Step};
use crate::clients::Tool;
use crate::manifests::{ErrorCode, Input, InputError, InputName, Manifest, single};
use crate::request::{Kubernetes, Method};
use crate::server::{FieldValidation, Subresource};
use crate::value::{Location, Value};

impl Scenario {
    /// Reads a scenario file. Inputs that it holds as text stay as they are, readable or not.
    pub fn parse(input: &Input) -> Result<Scenario, InputError> {
        Scenario::read(input, Times::Valid)
    }

    /// The same for an editor, which takes a half-typed time as it takes a half-typed input.
    #[doc(hidden)]
    pub fn parse_unfinished(input: &Input) -> Result<Scenario, InputError> {
        Scenario::read(input, Times::Any)
    }

    fn read(input: &Input, times: Times) -> Result<Scenario, InputError> {
        let file = single(
            Manifest::documents(input, InputName::Scenario)?,
            InputName::Scenario,
        )?;
        scenario(&file.value, times)
            .map_err(|fault| file.error_at(fault.code, &fault.location, fault.message))
    }
}

impl<'de> serde::Deserialize<'de> for Scenario {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Scenario, D::Error> {
        scenario(&Value::deserialize(deserializer)?, Times::Valid)
            .map_err(|fault| serde::de::Error::custom(fault.message))
    }
}

impl<'de> serde::Deserialize<'de> for Step {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Step, D::Error> {
        step(
            &Value::deserialize(deserializer)?,
            Location::default(),
            Times::Valid,
        )
        .map_err(|fault| serde::de::Error::custom(fault.message))
    }
}

/// Which texts may stand under `now`.
#[derive(Clone, Copy, PartialEq)]
enum Times {
    Valid,
    Any,
}

struct ScenarioError {
    code: ErrorCode,
    location: Location,
    message: String,
}

fn listed(words: &[&str]) -> String {
    words
        .iter()
        .map(|word| format!("`{word}`"))
        .collect::<Vec<_>>()
        .join(", ")
}

/// A map of the file. It remembers which keys were asked for, so that any other is known to be a
/// mistake.
struct Members<'a> {
    map: &'a Value,
    location: Location,
    known: Vec<&'static str>,
}

impl<'a> Members<'a> {
    fn of(map: &'a Value, location: Location, what: &str) -> Result<Members<'a>, ScenarioError> {
        match map {
            Value::Map(_) => Ok(Members {
                map,
                location,
                known: Vec::new(),
            }),
            _ => Err(ScenarioError {
                code: ErrorCode::InvalidScenario,
                location,
                message: format!("{what} must be a map."),
            }),
        }
    }

    fn fault(&self, key: &str, message: String) -> ScenarioError {
        ScenarioError {
            code: ErrorCode::InvalidScenario,
            location: self.location.key(key),
            message,
        }
    }

    fn must_be(&self, key: &str, expected: &str) -> ScenarioError {
        self.fault(key, format!("`{key}` must be {expected}."))
    }

    fn get(&mut self, key: &'static str) -> Option<&'a Value> {
        self.known.push(key);
        self.map.get(key).filter(|value| !value.is_null())
    }

    fn text(&mut self, key: &'static str) -> Result<Option<&'a str>, ScenarioError> {
        self.get(key)
            .map(|value| {
                value
                    .as_str()
                    .ok_or_else(|| self.must_be(key, "a string. Put it in quotes"))
            })
            .transpose()
    }

    fn word(
        &mut self,
        key: &'static str,
        allowed: &[&str],
    ) -> Result<Option<&'a str>, ScenarioError> {
        match self.get(key).map(Value::text) {
            Some(word) if !allowed.contains(&word) => {
                Err(self.must_be(key, &format!("one of {}", listed(allowed))))
            }
            word => Ok(word),
        }
    }

    fn flag(&mut self, key: &'static str) -> Result<Option<bool>, ScenarioError> {
        match self.get(key) {
            None => Ok(None),
            Some(Value::Bool(flag)) => Ok(Some(*flag)),
            Some(_) => Err(self.must_be(key, "`true` or `false`")),
        }
    }

    fn count(&mut self, key: &'static str) -> Result<Option<usize>, ScenarioError> {
        let count = self
            .get(key)
            .map(|value| value.as_i64().and_then(|number| u32::try_from(number).ok()));
        count
            .map(|count| {
                Ok(count.ok_or_else(|| self.must_be(key, "a whole number, 0 or more"))? as usize)
            })
            .transpose()
    }

    fn as_input(&self, key: &str, value: &Value) -> Result<Input, ScenarioError> {
        match value {
            Value::String(text) => Ok(text.as_str().into()),
            Value::Map(_) | Value::List(_) => Ok(value.clone().into()),
            _ => Err(self.must_be(key, "YAML written in place, or a string of YAML or JSON")),
        }
    }

    fn input(&mut self, key: &'static str) -> Result<Option<Input>, ScenarioError> {
        self.get(key)
            .map(|value| self.as_input(key, value))
            .transpose()
    }

    fn schema(&mut self) -> Result<Option<Vec<Input>>, ScenarioError> {
        let Some(value) = self.get("schema") else {
            return Ok(None);
        };
        let inputs = value
            .as_list()
            .map_or(std::slice::from_ref(value), |list| list);
        inputs
            .iter()
            .map(|input| self.as_input("schema", input))
            .collect::<Result<_, _>>()
            .map(Some)
    }

    fn kubernetes(&mut self) -> Result<Kubernetes, ScenarioError> {
        // YAML reads a bare 1.36 as a number. It reads 1.40 as 1.4, which is another version.
        let is_whole_version = |text: &String| text.len() == "1.36".len();
        let version = match &self.map["kubernetes"] {
            number @ Value::Float(_) if is_whole_version(&number.to_string()) => {
                self.get("kubernetes").map(Value::to_string)
            }
            _ => self.text("kubernetes")?.map(String::from),
        };
        Ok(Kubernetes {
            version,
            feature_gates: self.text("featureGates")?.map(String::from),
            runtime_config: self.text("runtimeConfig")?.map(String::from),
        })
    }

    fn cache(&mut self) -> Result<Option<Cache>, ScenarioError> {
        let Some(value) = self.get("cache") else {
            return Ok(None);
        };
        let mut members = Members::of(value, self.location.key("cache"), "`cache`")?;
        let cache = Cache {
            lag: members.count("lag")?.unwrap_or(0),
            retry: members.flag("retry")?.unwrap_or(true),
        };
        members.finish("`cache`").map(|()| Some(cache))
    }

    fn time(&mut self, step: &mut Step, times: Times) -> Result<(), ScenarioError> {
        let text = self.text("now")?;
        match text.map(str::parse).transpose() {
            Ok(now) => step.options.now = now,
            Err(_) if times == Times::Any => step.unfinished_time = text.map(String::from),
            Err(_) => {
                return Err(self.must_be("now", "an RFC 3339 time, such as 2025-01-01T00:00:00Z"));
            }
        }
        Ok(())
    }

    fn finish(&self, what: &str) -> Result<(), ScenarioError> {
        match self
            .map
            .entries()
            .iter()
            .find(|(key, _)| !self.known.contains(&key.as_str()))
        {
            Some((key, _)) => Err(self.fault(
                key,
                format!("{what} has no `{key}`. It takes {}.", listed(&self.known)),
            )),
            None => Ok(()),
        }
    }
}

fn scenario(file: &Value, times: Times) -> Result<Scenario, ScenarioError> {
    let mut members = Members::of(file, Location::default(), "A scenario")?;
    let cluster = match members.get("version").and_then(Value::as_i64) {
        Some(version @ (ONE_OBJECT | CLUSTER)) => version == CLUSTER,
        Some(version) if version > CLUSTER => {
            let message = format!(
                "This scenario is of version {version}, and this fieldlens reads up to version \
                 {CLUSTER}. Use a newer one."
            );
            return Err(ScenarioError {
                code: ErrorCode::NewerVersion,
                ..members.fault("version", message)
            });
        }
        _ => {
            let message = format!(
                "A scenario begins with `version: {ONE_OBJECT}`, or with `version: {CLUSTER}` if \
                 it has several objects."
            );
            return Err(members.fault("version", message));
        }
    };
    let mut scenario = Scenario {
        title: members.text("title")?.unwrap_or_default().into(),
        lesson: members.text("lesson")?.unwrap_or_default().into(),
        open: members.count("open")?,
        kubernetes: members.kubernetes()?,
        schema: members.schema()?.unwrap_or_default(),
        cluster,
        live: members.input("live")?,
        cache: members.cache()?.unwrap_or_default(),
        steps: Vec::new(),
    };
    let steps = members.get("steps");
    members.finish("A scenario")?;
    if steps.is_some_and(|steps| steps.as_list().is_none()) {
        return Err(members.must_be("steps", "a list"));
    }
    for (index, value) in file["steps"].items().iter().enumerate() {
        let location = members.location.key("steps").index(index);
        let step = step(value, location.clone(), times)?;
        if !cluster && (step.deploy.is_some() || step.target.is_some()) {
            let (key, what) = if step.deploy.is_some() {
                ("op", "A deploy")
            } else {
                ("target", "A target")
            };
            let message = format!("{what} needs `version: {CLUSTER}` at the start of the file.");
            return Err(ScenarioError {
                code: ErrorCode::InvalidScenario,
                location: location.key(key),
                message,
            });
        }
        scenario.steps.push(step);
    }
    Ok(scenario)
}

fn step(value: &Value, location: Location, times: Times) -> Result<Step, ScenarioError> {
    const OPS: [&str; 8] = [
        "apply",
        "create",
        "update",
        "patch",
        "kubectlApply",
        "kubectlReplace",
        "deploy",
        "schema",
    ];
    let mut members = Members::of(value, location, "A step")?;
    let op = members.word("op", &OPS)?;
    let note = members.text("note")?.unwrap_or_default().into();
    let mut step = Step {
        note,
        schema: members.schema()?,
        cache: members.cache()?,
        ..Step::default()
    };
    let op = match op {
        None if step.schema.is_none() && step.cache.is_none() => {
            return Err(members.fault(
                "op",
                format!("A step needs an `op`: one of {}.", listed(&OPS)),
            ));
        }
        None => return members.finish("A step with no `op`").map(|()| step),
        Some("schema") => return members.finish("A schema change").map(|()| step),
        Some("deploy") => return deploy(members, step, times),
        Some(op) => op,
    };
    let patch_type = if op == "patch" {
        members.word("type", &["merge", "json", "strategic"])?
    } else {
        Some("")
    };
    let Some(&(mut method, ..)) = METHODS
        .iter()
        .find(|row| row.1 == op && Some(row.2) == patch_type)
    else {
        return Err(members.fault(
            "type",
            "A patch needs a `type`: `merge`, `json` or `strategic`.".into(),
        ));
    };
    if method == Method::KubectlApply && members.flag("serverSide")? == Some(true) {
        method = Method::KubectlServerSideApply;
    }
    let body_key = method.body_name().as_str();
    let body = members.input(body_key)?;
    let edits = if matches!(method, Method::Update | Method::KubectlReplace) {
        members.input("edits")?
    } else {
        None
    };
    members.time(&mut step, times)?;
    step.options.manager = members.text("manager")?.map(String::from);
    step.options.namespace = members.text("namespace")?.map(String::from);
    step.options.force = members.flag("force")?.unwrap_or(false);
    step.options.field_validation = members.text("fieldValidation")?.map(FieldValidation::from);
    step.target = members.text("target")?.map(String::from);
    step.read_at = members.count("readAt")?;
    let subresource = members.word("subresource", &["status", "scale"])?;
    step.options.subresource = subresource.map(|name| {
        if name == "scale" {
            Subresource::Scale
        } else {
            Subresource::Status
        }
    });
    members.finish(&format!("A step with `op: {op}`"))?;
    (step.method, step.edits) = (Some(method), edits.is_some());
    if step.target.is_some() && !step.needs_target() {
        let message = "Only a patch, edits or a Scale take a `target`. An object names itself.";
        return Err(members.fault("target", message.into()));
    }
    match (body, edits) {
        (Some(body), None) | (None, Some(body)) => Ok(Step { body, ..step }),
        (Some(_), Some(_)) => {
            Err(members.fault("edits", "A step has `object` or `edits`, not both.".into()))
        }
        (None, None) => Err(members.fault(
            body_key,
            format!("A step with `op: {op}` needs `{body_key}`."),
        )),
    }
}

fn deploy(mut members: Members, mut step: Step, times: Times) -> Result<Step, ScenarioError> {
    const TOOLS: [Tool; 5] = [
        Tool::Helm3,
        Tool::Helm4,
        Tool::ArgoCd,
        Tool::Flux,
        Tool::Kubectl,
    ];
    let words = TOOLS.map(Tool::word);
    let word = members.word("tool", &words)?;
    let Some(tool) = TOOLS.into_iter().find(|tool| Some(tool.word()) == word) else {
        return Err(members.fault(
            "tool",
            format!("A deploy needs a `tool`: one of {}.", listed(&words)),
        ));
    };
    step.deploy = Some(Deploy {
        tool,
        release: members.text("release")?.map(String::from),
        previous: members.input("previous")?,
        server_side: members.flag("serverSide")?,
        force_conflicts: members.flag("forceConflicts")?,
        take_ownership: members.flag("takeOwnership")?,
        replace: members.flag("replace")?,
        prune: members.flag("prune")?,
    });
    step.options.namespace = members.text("namespace")?.map(String::from);
    members.time(&mut step, times)?;
    let manifests = members.input("manifests")?;
    members.finish("A deploy")?;
    let body = manifests
        .ok_or_else(|| members.fault("manifests", "A deploy needs `manifests`.".into()))?;
    Ok(Step { body, ..step })
}
