//! A request's body, read by its media type. Nothing is repaired as it is in a paste.

use super::failure::Failure;
use super::go;
use super::message::JSON;
use super::route::Call;
use crate::kinds::Kind;
use crate::manifests::{Input, InputName, Manifest};
use crate::server::{PatchType, Subresource, Target, Verb};
use crate::text::Format;
use crate::value::{JsonParser, JsonProblem, MAX_DEPTH, Value};

const YAML: &str = "application/yaml";
const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";

pub(super) const PATCHES: [(&str, Verb); 4] = [
    ("application/json-patch+json", Verb::Patch(PatchType::Json)),
    (
        "application/merge-patch+json",
        Verb::Patch(PatchType::Merge),
    ),
    ("application/apply-patch+yaml", Verb::Apply),
    (
        "application/strategic-merge-patch+json",
        Verb::Patch(PatchType::Strategic),
    ),
];

fn unsupported(accepted: &[&str]) -> Failure {
    let message = format!(
        "the body of the request was in an unknown format - accepted media types include: {}",
        accepted.join(", ")
    );
    Failure::new(415, "UnsupportedMediaType", message)
}

fn json(text: &str, name: InputName) -> Result<Manifest, String> {
    let mut parser = JsonParser::new(text);
    let value = parser.next_value().map_err(|problem| match problem {
        JsonProblem::Ended => "unexpected end of JSON input".to_owned(),
        JsonProblem::TooDeep => format!("fieldlens reads at most {MAX_DEPTH} levels of nesting"),
        JsonProblem::Syntax(problem) => format!("invalid JSON: {problem}"),
    })?;
    if !parser.is_at_end() {
        return Err("invalid JSON: there is more after the value".into());
    }
    if parser.has_duplicates {
        return first_document(text, name);
    }
    let mut manifest = Manifest::of_value(value, name);
    (manifest.input, manifest.format) = (text.into(), Format::Json);
    Ok(manifest)
}

fn first_document(text: &str, name: InputName) -> Result<Manifest, String> {
    let documents = Manifest::documents(&Input::from(text), name).map_err(|error| error.message)?;
    let first = documents.into_iter().next();
    Ok(first.unwrap_or_else(|| Manifest::of_value(Value::Null, name)))
}

fn yaml(text: &str, name: InputName) -> Result<Manifest, String> {
    json(text, name).or_else(|_| first_document(text, name))
}

impl Call<'_> {
    fn media_type(&self) -> String {
        let essence = self.request.content_type.split(';').next();
        essence.unwrap_or_default().trim().to_ascii_lowercase()
    }

    pub fn verb(&self) -> Result<Verb, Failure> {
        let patches = &PATCHES[..if self.resource.is_builtin { 4 } else { 3 }];
        let media_type = self.media_type();
        match (
            self.request.method,
            patches.iter().find(|patch| patch.0 == media_type),
        ) {
            ("POST", _) => Ok(Verb::Create),
            ("PUT", _) => Ok(Verb::Update),
            (_, Some((_, verb))) => Ok(*verb),
            _ if self.resource.is_builtin => {
                let failure =
                    Failure::new(415, "UnsupportedMediaType", "415: Unsupported Media Type");
                Err(failure.about(Target::default()))
            }
            _ => Err(unsupported(&Vec::from_iter(
                patches.iter().map(|patch| patch.0),
            ))),
        }
    }

    pub fn body(&self, verb: Verb) -> Result<Manifest, Failure> {
        let text = String::from_utf8_lossy(self.request.body);
        let (read, context) = match verb {
            Verb::Apply => (yaml(&text, InputName::Config), "error decoding YAML: "),
            Verb::Patch(_) => (json(&text, InputName::Patch), "error decoding patch: "),
            Verb::Create | Verb::Update => {
                let own = &self.address.kind;
                let scale = (self.subresource == Some(Subresource::Scale))
                    .then(|| Kind::scale(own.release));
                let kind = scale.as_ref().unwrap_or(own);
                (self.document(&|bytes| go::object(bytes, kind))?, "")
            }
        };
        let manifest = read.map_err(|why| Failure::bad_request(format!("{context}{why}")))?;
        if manifest.value.as_map().is_none() && !matches!(verb, Verb::Patch(_)) {
            let found = manifest.value.type_name();
            let message = format!("{context}the body must be an object, and its type is {found}");
            return Err(Failure::bad_request(message));
        }
        Ok(manifest)
    }

    /// The body of a delete, or null.
    pub fn delete_options(&self) -> Result<Value, Failure> {
        if self.request.body.is_empty() {
            return Ok(Value::Null);
        }
        let read = self.document(&go::delete_options)?;
        Ok(read.map_err(Failure::bad_request)?.value)
    }

    fn document(
        &self,
        from_protobuf: &dyn Fn(&[u8]) -> Result<Value, String>,
    ) -> Result<Result<Manifest, String>, Failure> {
        let (body, name) = (self.request.body, InputName::Object);
        let is_go_type = self.resource.is_builtin
            || self.subresource == Some(Subresource::Scale)
            || self.request.method == "DELETE";
        let takes_protobuf = go::IS_SERVED && is_go_type;
        Ok(match self.media_type().as_str() {
            "" | JSON => json(&String::from_utf8_lossy(body), name),
            YAML => yaml(&String::from_utf8_lossy(body), name),
            PROTOBUF if takes_protobuf => {
                from_protobuf(body).map(|value| Manifest::of_value(value, name))
            }
            _ if takes_protobuf => return Err(unsupported(&[JSON, YAML, PROTOBUF])),
            _ => return Err(unsupported(&[JSON, YAML])),
        })
    }
}
