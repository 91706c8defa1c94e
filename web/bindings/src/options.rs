//! The options of a call.

use fieldlens::{Input, InputError, InputName, Method, Request, Schema, Time, Value, WriteOptions};
use serde::de::{DeserializeOwned, value::StrDeserializer};

use crate::reply::Failure;

pub struct Options {
    pub schema: Option<u64>,
    pub live_is_json: bool,
    pub body_is_json: bool,
    pub method: Option<Method>,
    pub write: WriteOptions,
    pub yaml: bool,
    pub explain: bool,
}

pub fn input(text: &str, is_json: bool, name: InputName) -> Result<Input, InputError> {
    if is_json { Input::from_json(text, name) } else { Ok(text.into()) }
}

/// An option that is one of the words of an enum.
fn word<T: DeserializeOwned>(option: &Value) -> Result<Option<T>, Failure> {
    let parsed = option.as_str().map(|word| T::deserialize(StrDeserializer::<serde::de::value::Error>::new(word)));
    parsed.transpose().map_err(|error| Failure::Options(error.to_string()))
}

impl Options {
    /// The engine's reader does the parsing: a second one, for this alone, would be a twentieth of the wasm.
    pub fn parse(json: &str) -> Result<Options, Failure> {
        let Input::Value(all) = Input::from_json(json, InputName::Request)? else {
            return Err(Failure::Options("The options are not JSON.".into()));
        };
        let (text, flag) = (|name| all[name].as_str().map(str::to_owned), |name| all[name] == Value::Bool(true));
        let now = all["now"].as_str().map(str::parse::<Time>).transpose();
        let mut write = WriteOptions::default();
        (write.manager, write.namespace, write.force) = (text("manager"), text("namespace"), flag("force"));
        write.subresource = word(&all["subresource"])?;
        write.field_validation = all["fieldValidation"].as_str().map(Into::into);
        write.now = now.map_err(|error| Failure::Options(format!("`now` must be an RFC 3339 time: {error}.")))?;
        Ok(Options {
            schema: all["schema"].as_i64().map(i64::unsigned_abs),
            live_is_json: flag("liveIsJson"),
            body_is_json: flag("bodyIsJson"),
            method: word(&all["method"])?,
            write,
            yaml: flag("yaml"),
            explain: flag("explain"),
        })
    }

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
        (request.options, request.explain) = (self.write.clone(), self.explain);
        request
    }
}
