//! What the exports are called with.

use fieldlens::unstable::{File, Format};
use fieldlens::{
    Input, InputError, InputName, Kubernetes, Method, Request, Subresource, Time, WriteOptions,
};
use js_sys::Uint8Array;
use serde::Deserialize;

use crate::boundary::Failure;
use crate::large::{make_room, recall};
use crate::schemas;

/// A server takes no larger request, so a larger input is a dump, whichever call it is given to.
const MAX_OBJECT_BYTES: usize = 3 << 20;

/// An input, as text in UTF-8: `TextEncoder` is faster than wasm-bindgen's own copying of a string.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(rename_all = "camelCase")]
pub struct Encoded {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[cfg_attr(test, ts(type = "Uint8Array"))]
    pub bytes: Uint8Array,
    /// Whether it was an object, so that positions in the text mean nothing to the caller.
    is_json: bool,
    /// For one of several inputs.
    name: Option<String>,
    is_left_out: Option<bool>,
}

impl Encoded {
    pub fn size(&self) -> usize {
        self.bytes.length() as usize
    }

    pub fn input(&self, name: InputName) -> Result<Input, InputError> {
        if self.size() > MAX_OBJECT_BYTES {
            make_room(self.size());
        }
        let text = String::from_utf8(self.bytes.to_vec()).unwrap_or_default();
        if self.is_json {
            Input::from_json(&text, name)
        } else {
            Ok(text.into())
        }
    }

    pub fn file(&self, name: InputName) -> Result<File, InputError> {
        let mut file = match recall(&self.bytes) {
            Some(file) => file,
            None => File::new("", self.input(name)?),
        };
        file.name = self.name.clone().unwrap_or_default();
        file.is_left_out = self.is_left_out == Some(true);
        Ok(file)
    }
}

pub fn inputs(all: &[Encoded], name: InputName) -> Result<Vec<Input>, InputError> {
    all.iter().map(|one| one.input(name)).collect()
}

pub fn files(all: &[Encoded], name: InputName) -> Result<Vec<File>, InputError> {
    make_room(all.iter().map(Encoded::size).fold(0, usize::saturating_add));
    all.iter().map(|one| one.file(name)).collect()
}

pub fn time(text: &str) -> Result<Time, Failure> {
    text.parse()
        .map_err(|error| Failure::BadOption(format!("`now` must be an RFC 3339 time: {error}.")))
}

/// What goes with a write's body.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(rename_all = "camelCase")]
pub struct Options {
    manager: Option<String>,
    namespace: Option<String>,
    subresource: Option<Subresource>,
    field_validation: Option<String>,
    force: bool,
    now: String,
}

impl Options {
    pub fn parse(self) -> Result<(WriteOptions, Time), Failure> {
        let (mut options, now) = (WriteOptions::default(), time(&self.now)?);
        (options.manager, options.namespace, options.force) =
            (self.manager, self.namespace, self.force);
        (options.subresource, options.now) = (self.subresource, Some(now));
        options.field_validation = self.field_validation.as_deref().map(Into::into);
        Ok((options, now))
    }
}

/// How outcomes are wanted.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Wanted {
    pub format: Format,
    pub explain: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct WriteCall {
    method: Method,
    body: Encoded,
    live: Option<Encoded>,
    /// The number that it was loaded under.
    schema: Option<u32>,
    options: Options,
    kubernetes: Kubernetes,
    pub wanted: Wanted,
}

impl WriteCall {
    pub fn request(self) -> Result<Request, Failure> {
        let (options, schema) = (
            self.options.parse()?.0,
            self.schema.map(schemas::get).transpose()?,
        );
        let live = self
            .live
            .map(|live| live.input(InputName::Live))
            .transpose()?;
        let mut request = Request::new(self.method, self.body.input(self.method.body_name())?);
        (request.schema, request.live) = (schema, live);
        (request.options, request.explain) = (options, self.wanted.explain);
        request.kubernetes = self.kubernetes;
        Ok(request)
    }
}

/// A live object to look at.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct InspectCall {
    pub live: Encoded,
    pub schema: Option<u32>,
    pub kubernetes: Kubernetes,
}
