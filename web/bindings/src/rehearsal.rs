//! A rehearsal.

use fieldlens::unstable::Files;
use fieldlens::{InputName, Kubernetes, Rehearsal, Tool};
use serde::Deserialize;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::boundary::{Failure, Reply, receive, send};
use crate::calls::{Encoded, files, time};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(rename_all = "camelCase")]
pub struct RehearseCall {
    tool: Tool,
    manifests: Vec<Encoded>,
    live: Vec<Encoded>,
    previous: Option<Vec<Encoded>>,
    schema: Vec<Encoded>,
    release: Option<String>,
    namespace: Option<String>,
    server_side: Option<bool>,
    force_conflicts: Option<bool>,
    take_ownership: Option<bool>,
    replace: Option<bool>,
    prune: Option<bool>,
    kubernetes: Kubernetes,
    upgrade_to: Option<String>,
    now: String,
    explain: bool,
}

impl RehearseCall {
    pub fn parse(self) -> Result<(Rehearsal, Files), Failure> {
        let files = Files {
            manifests: files(&self.manifests, InputName::Config)?,
            live: files(&self.live, InputName::Live)?,
            previous: self
                .previous
                .map(|previous| files(&previous, InputName::Config))
                .transpose()?,
            schema: files(&self.schema, InputName::Schema)?,
        };
        let mut rehearsal = Rehearsal::new(self.tool, "");
        (rehearsal.release, rehearsal.namespace) = (self.release, self.namespace);
        (rehearsal.server_side, rehearsal.force_conflicts) =
            (self.server_side, self.force_conflicts);
        (rehearsal.take_ownership, rehearsal.replace, rehearsal.prune) =
            (self.take_ownership, self.replace, self.prune);
        rehearsal.upgrade_to = self.upgrade_to;
        rehearsal.set_server(self.kubernetes);
        (rehearsal.now, rehearsal.explain) = (Some(time(&self.now)?), self.explain);
        Ok((rehearsal, files))
    }
}

/// Each object is in `text`, as JSON.
#[wasm_bindgen(unchecked_return_type = "T.Rehearsed")]
pub fn rehearse(#[wasm_bindgen(unchecked_param_type = "T.RehearseCall")] call: JsValue) -> Reply {
    let (rehearsal, files) = receive::<RehearseCall>(call)?.parse()?;
    let mut rehearsed = rehearsal.run_files(&files, None, &mut |_, _| ())?;
    for one in &mut rehearsed.objects {
        one.text = one.object.take().map(|object| object.to_string());
    }
    send(&rehearsed)
}
