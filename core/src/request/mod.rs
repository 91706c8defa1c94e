//! A write as a caller describes it, and its resolution into a client and a cluster of one object.
//!
//! A [`Request`] holds inputs. Read, they make a [`Parsed`] request, and matched with each other a
//! [`Resolved`] one.

mod amendment;
mod caveat;
mod endpoint;
mod history;
mod kubernetes;
mod method;
mod options;
mod parsed;
mod resolve;
mod resolved;
mod spelling;

pub use amendment::Amendment;
pub(crate) use caveat::InputCaveat;
pub(crate) use endpoint::{Endpoint, identifying, unserved};
pub(crate) use history::History;
pub use kubernetes::Kubernetes;
pub use method::Method;
pub use options::WriteOptions;
pub(crate) use parsed::Parsed;
pub(crate) use resolve::just_after;
pub(crate) use resolved::Resolved;
#[cfg(feature = "http")]
pub(crate) use spelling::of as spelling_of;

use crate::manifests::{Input, InputError, Schema};

/// One write to one object. Make it with [`Request::new`], set the fields that matter, and
/// [`run`](Request::run) it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// How the body is sent.
    pub method: Method,
    /// The config, object or patch.
    pub body: Input,
    /// With none, a built-in kind has its own type, and any other gets deduced types and a
    /// warning.
    pub schema: Option<Schema>,
    /// The object as the cluster has it, or `None` if it does not exist yet.
    pub live: Option<Input>,
    /// Who writes, where and when.
    pub options: WriteOptions,
    /// The release to answer as, and its flags.
    pub kubernetes: Kubernetes,
    /// Whether to work out changes, findings and fixes.
    pub explain: bool,
    pub(crate) history: History,
}

impl Request {
    /// A request with nothing else set.
    pub fn new(method: Method, body: impl Into<Input>) -> Request {
        Request {
            method,
            body: body.into(),
            schema: None,
            live: None,
            options: WriteOptions::default(),
            kubernetes: Kubernetes::default(),
            explain: false,
            history: History::default(),
        }
    }

    pub(crate) fn resolve(&self) -> Result<Resolved, InputError> {
        let (client, schema, options) = (
            self.method.client(),
            self.schema.clone(),
            self.options.clone(),
        );
        let mut parsed = Parsed {
            kubernetes: self.kubernetes.clone(),
            history: self.history.clone(),
            ..Parsed::new(client, schema, options)
        };
        self.live
            .iter()
            .try_for_each(|live| parsed.read_live(live))?;
        parsed.read_body(&self.body)?;
        parsed.resolve()
    }

    pub(crate) fn amended(&self, amendment: &Amendment) -> Result<Request, InputError> {
        Ok(Request {
            method: amendment.method.unwrap_or(self.method),
            body: amendment.body().unwrap_or(&self.body).clone(),
            live: amendment.live.clone().or_else(|| self.live.clone()),
            schema: amendment.load_schema()?.or_else(|| self.schema.clone()),
            options: amendment.applied_to(&self.options),
            kubernetes: self.kubernetes.amended(amendment),
            ..self.clone()
        })
    }
}
