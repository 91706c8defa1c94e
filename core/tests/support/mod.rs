//! Replays the real server's answers to the scenarios in `core/tests/scenarios`.

use fieldlens::{Input, Method, Outcome, Request, Schema, Severity, Status, Value};
use serde_json::{Value as Json, json};

/// One request, with what the server answered.
pub struct Exchange {
    pub name: String,
    pub request: Request,
    step: Json,
    live: Json,
}

pub fn to_json(value: &Value) -> Json {
    serde_json::to_value(value).unwrap()
}

pub fn to_input(json: &Json) -> Input {
    json.to_string().into()
}

fn method(step: &Json) -> Method {
    let name = step["patchType"]
        .as_str()
        .map_or(step["op"].clone(), |sort| json!(format!("{sort}Patch")));
    serde_json::from_value(name).unwrap()
}

/// The schema in each format that the scenario is to hold in, the CRD first.
fn schemas(recorded: &Json, definition: &Json) -> Vec<(String, Option<Schema>)> {
    let scenario = &recorded["scenario"];
    let mut documents = vec![(
        "CRD".to_owned(),
        if definition.is_null() {
            vec![]
        } else {
            vec![definition.clone()]
        },
    )];
    for format in scenario["formats"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Json::as_str)
    {
        let inputs = match format {
            "none" => vec![],
            "bare" => vec![definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"].clone()],
            "several CRDs" => {
                let mut namesake = definition.clone();
                namesake["spec"]["group"] = json!("other.example.com");
                namesake["spec"]["versions"][0]["schema"]["openAPIV3Schema"] =
                    json!({"type": "object"});
                vec![namesake, definition.clone()]
            }
            published => vec![recorded["documents"][published].clone()],
        };
        documents.push((format.into(), inputs));
    }
    let equivalents = scenario["equivalents"].as_object().into_iter().flatten();
    documents
        .extend(equivalents.map(|(format, document)| (format.clone(), vec![document.clone()])));
    let load = |inputs: Vec<Json>| {
        (!inputs.is_empty()).then(|| Schema::load(inputs.iter().map(to_input)).unwrap())
    };
    documents
        .into_iter()
        .map(|(format, inputs)| (format, load(inputs)))
        .collect()
}

/// Every step of a file's scenarios, once for each schema format. Each starts from the server's
/// object, not from ours.
pub fn exchanges(file: &str) -> Vec<Exchange> {
    let text = |extension| {
        std::fs::read_to_string(format!(
            "{}/tests/scenarios/{file}.{extension}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
    };
    let written = to_json(&fieldlens::read(&text("yaml").into()).unwrap().objects[0]["scenarios"]);
    let recording: Vec<Json> = text("jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let played: Json = recording
        .iter()
        .map(|recorded| recorded["scenario"].clone())
        .collect();
    assert!(
        played == written,
        "{file}.yaml has changed: record it again, as docs/testing.md says"
    );

    let mut exchanges = Vec::new();
    for recorded in &recording {
        let (mut live, mut definition) = (&Json::Null, &Json::Null);
        for (index, step) in recorded["steps"].as_array().unwrap().iter().enumerate() {
            live = step.get("live").unwrap_or(live);
            definition = step.get("definition").unwrap_or(definition);
            for (format, schema) in schemas(recorded, definition) {
                let mut request = Request::new(method(step), to_input(&step["body"]));
                request.schema = schema;
                request.live = (!live.is_null()).then(|| to_input(live));
                request.options.manager = step["manager"].as_str().map(Into::into);
                request.options.namespace = Some("default".into());
                request.options.subresource =
                    serde_json::from_value(step["subresource"].clone()).unwrap();
                request.options.field_validation = step["fieldValidation"].as_str().map(Into::into);
                request.options.force = step["force"] == true;
                request.options.now = step["now"].as_str().map(|now| now.parse().unwrap());
                let name = format!(
                    "{}, write {}, schema: {format}",
                    recorded["scenario"]["name"],
                    index + 1
                );
                exchanges.push(Exchange {
                    name,
                    request,
                    step: step.clone(),
                    live: live.clone(),
                });
            }
            live = step["expect"].get("object").unwrap_or(live);
        }
    }
    exchanges
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

/// A refusal without what Go leaves to chance or to its own formats: the order of errors, and dumps
/// of values.
fn refusal(status: &Status) -> Json {
    let causes = status.details.iter().flat_map(|details| &details.causes);
    let mut causes =
        sorted(causes.map(|cause| format!("{} {} {}", cause.field, cause.reason, cause.message)));
    // The server checks an update's metadata twice, and reports each fault in it twice.
    causes.dedup();
    let lines = sorted(
        status
            .message
            .lines()
            .map(|line| line.split(", got ").next().unwrap_or(line)),
    );
    let is_told_by_causes = status.code == 422 && causes.len() > 1;
    json!({"code": status.code, "reason": status.reason, "causes": causes, "message": (!is_told_by_causes).then_some(lines)})
}

impl Exchange {
    /// An object without what the server invents.
    fn stored(&self, mut object: Json) -> Json {
        let metadata = object["metadata"].as_object_mut().unwrap();
        let is_written =
            metadata.remove("resourceVersion").unwrap() != self.live["metadata"]["resourceVersion"];
        if self.live.is_null() {
            metadata.retain(|key, _| key != "uid" && key != "creationTimestamp");
        }
        json!({"object": object, "written": is_written})
    }

    fn disagreement(&self, outcome: &Outcome) -> Option<String> {
        let expect = &self.step["expect"];
        let server = match expect.get("object") {
            Some(object) => self.stored(object.clone()),
            None => refusal(&serde_json::from_value(expect["status"].clone()).unwrap()),
        };
        let engine = outcome
            .result
            .as_ref()
            .map_or_else(refusal, |object| self.stored(to_json(object)));
        if server != engine {
            return Some(format!("server: {server}\nengine: {engine}"));
        }
        let sent = expect["warnings"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Json::as_str);
        let is_about_field = |warning: &&str| warning.contains("unknown field ");
        let ours = || outcome.warnings.iter().map(String::as_str);
        let is_logged = self.step["warns"]
            .as_str()
            .is_none_or(|words| ours().any(|warning| warning.contains(words)));
        if sorted(sent.filter(is_about_field)) != sorted(ours().filter(is_about_field))
            || !is_logged
        {
            return Some(format!(
                "server warns: {}\nengine warns: {:?}",
                expect["warnings"], outcome.warnings
            ));
        }
        let has_error = outcome
            .findings
            .iter()
            .any(|finding| finding.severity == Severity::Error);
        (outcome.result.is_err() && !has_error).then(|| "no finding explains the refusal".into())
    }
}

/// Holds the engine to the server's answer at every step of a file's scenarios.
pub fn check(file: &str) {
    let failures = exchanges(file).into_iter().filter_map(|mut exchange| {
        exchange.request.explain = true;
        let failure = exchange.request.run().map_or_else(
            |error| Some(error.to_string()),
            |ours| exchange.disagreement(&ours),
        );
        Some(format!("{}\n{}", exchange.name, failure?))
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
