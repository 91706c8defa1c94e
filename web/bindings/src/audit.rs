//! An audit.

use fieldlens::unstable::Files;
use fieldlens::{Audit, InputName, Kubernetes};
use serde::Deserialize;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::boundary::{Failure, Reply, receive, send};
use crate::calls::{Encoded, files};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct AuditCall {
    live: Vec<Encoded>,
    manifests: Vec<Encoded>,
    schema: Vec<Encoded>,
    namespace: Option<String>,
    kubernetes: Kubernetes,
}

impl AuditCall {
    pub fn parse(self) -> Result<(Audit, Files), Failure> {
        let files = Files {
            manifests: files(&self.manifests, InputName::Config)?,
            live: files(&self.live, InputName::Live)?,
            previous: None,
            schema: files(&self.schema, InputName::Schema)?,
        };
        let mut audit = Audit::new("");
        (audit.namespace, audit.kubernetes) = (self.namespace, self.kubernetes);
        Ok((audit, files))
    }
}

/// The findings about a dump.
#[wasm_bindgen(unchecked_return_type = "T.Audited")]
pub fn audit(#[wasm_bindgen(unchecked_param_type = "T.AuditCall")] call: JsValue) -> Reply {
    let (audit, files) = receive::<AuditCall>(call)?.parse()?;
    send(&audit.run_files(&files, None, &mut ())?)
}
