//! Running a request.

use crate::explain::{Change, Finding, about_objects, explain};
use crate::manifests::{Input, InputError, InputName, Manifest};
use crate::request::{Request, Resolved};
use crate::server::Status;
use crate::value::Value;

/// What the API server would do with a [`Request`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The object as the server returns it, or the server's refusal.
    pub result: Result<Value, Status>,
    /// The server's warnings about fields, and each point on which this answer may differ from the server's.
    pub warnings: Vec<String>,
    /// What the write changes, or would have changed had it not been refused. Empty unless the request asks to explain.
    pub changes: Vec<Change>,
    /// What went wrong or may surprise, the gravest first. Empty unless the request asks to explain.
    pub findings: Vec<Finding>,
}

impl Request {
    /// Works out the server's answer. A refusal is an [`Outcome`] too; only input that cannot be used is an error.
    ///
    /// ```
    /// use fieldlens::{Method, Request};
    ///
    /// let config = |mode| format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: demo}}, data: {{mode: {mode}}}}}");
    /// let mut request = Request::new(Method::Apply, config("fast"));
    /// request.options.manager = Some("helm".into());
    /// let live = request.run()?.result?;
    ///
    /// let mut request = Request::new(Method::Apply, config("safe"));
    /// request.options.manager = Some("argocd".into());
    /// request.live = Some(live.into());
    /// let refusal = request.run()?.result.unwrap_err();
    /// assert_eq!(refusal.message, r#"Apply failed with 1 conflict: conflict with "helm": .data.mode"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run(&self) -> Result<Outcome, InputError> {
        let resolved = Resolved::new(self)?;
        let mut answer = resolved.execute();
        resolved.check_limits(&answer)?;
        let (changes, findings) = if self.explain { explain(&resolved, &mut answer) } else { Default::default() };
        let warnings = answer.warnings.iter().map(ToString::to_string).collect();
        Ok(Outcome { result: answer.result.map_err(|refusal| refusal.to_status()), warnings, changes, findings })
    }
}

/// The objects of an input.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// In the order of the text, with each `List` unpacked.
    pub objects: Vec<Value>,
    /// Repeated keys, and live objects that lack their managedFields.
    pub findings: Vec<Finding>,
}

/// Reads YAML or JSON as people paste it. See [`Input`] for an example.
pub fn read(input: &Input) -> Result<Reading, InputError> {
    let objects = Manifest::objects(input, InputName::Input)?;
    Ok(Reading { findings: about_objects(&objects), objects: objects.into_iter().map(|object| object.value).collect() })
}
