//! The options of a call.

use fieldlens::{Input, InputError, InputName, Method, Request, Schema, Subresource, Time};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub schema: Option<u64>,
    pub live_is_json: bool,
    pub body_is_json: bool,
    pub method: Option<Method>,
    pub manager: Option<String>,
    pub namespace: Option<String>,
    pub subresource: Option<Subresource>,
    pub field_validation: Option<String>,
    pub force: bool,
    pub now: Option<Time>,
    pub yaml: bool,
    pub explain: bool,
}

pub fn input(text: String, is_json: bool, name: InputName) -> Result<Input, InputError> {
    if is_json { Input::from_json(&text, name) } else { Ok(text.into()) }
}

impl Options {
    pub fn body_name(&self, operation: &str) -> InputName {
        match (self.method, operation) {
            (Some(method), _) => method.body_name(),
            (None, "replay") => InputName::Scenario,
            (None, _) => InputName::Input,
        }
    }

    pub fn request(&self, schema: Option<Schema>, live: Option<Input>, body: Input) -> Request {
        let mut request = Request::new(self.method.unwrap_or(Method::Apply), body);
        (request.schema, request.live) = (schema, live);
        (request.manager, request.namespace) = (self.manager.clone(), self.namespace.clone());
        request.field_validation = self.field_validation.as_deref().map(Into::into);
        (request.subresource, request.force, request.now, request.explain) =
            (self.subresource, self.force, self.now, self.explain);
        request
    }
}
