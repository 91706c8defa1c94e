//! A cluster in memory. JavaScript holds each one, and each of its watches, until it frees it or the
//! garbage collector does.

use std::time::Duration;

use fieldlens::http::{self, ClusterOptions, Request};
use fieldlens::unstable::File;
use fieldlens::{InputName, Kubernetes, Time, Value};
use js_sys::{Array, Uint8Array};
use serde::Deserialize;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::boundary::{Failure, Reply, receive, send};
use crate::calls::{Encoded, files};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(rename_all = "camelCase")]
pub struct ClusterCall {
    objects: Vec<Encoded>,
    kubernetes: Kubernetes,
    garbage_collection: bool,
}

fn parse(call: JsValue) -> Result<(ClusterOptions, Vec<File>), Failure> {
    let (call, mut options) = (receive::<ClusterCall>(call)?, ClusterOptions::default());
    (options.kubernetes, options.garbage_collection) = (call.kubernetes, call.garbage_collection);
    Ok((options, files(&call.objects, InputName::Live)?))
}

fn time(seconds: f64) -> Time {
    Time::from_unix_seconds(seconds as i64)
}

/// Times are in seconds since 1970.
#[wasm_bindgen]
pub struct Cluster {
    cluster: http::Cluster,
    #[cfg(feature = "commands")]
    narrator: Option<http::Narrator>,
}

#[wasm_bindgen]
impl Cluster {
    /// A cluster of the call's objects.
    pub fn open(
        #[wasm_bindgen(unchecked_param_type = "T.ClusterCall")] call: JsValue,
        now: f64,
    ) -> Result<Cluster, Failure> {
        let (options, files) = parse(call)?;
        Ok(Cluster {
            cluster: http::Cluster::of_files(&options, &files, time(now))?,
            #[cfg(feature = "commands")]
            narrator: None,
        })
    }

    /// `head` has a line each for the method, the target, and the headers `Content-Type`, `Accept`
    /// and `User-Agent`. The answer has the code, the headers' names and values in turn, the body,
    /// and any watch.
    #[wasm_bindgen(
        unchecked_return_type = "[number, string[], Uint8Array<ArrayBuffer>, Watch | undefined]"
    )]
    pub fn handle(&mut self, head: &str, body: &[u8], now: f64) -> Array {
        let mut lines = head.split('\n');
        let mut line = || lines.next().unwrap_or_default();
        let mut request = Request::new(line(), line());
        (request.content_type, request.accept, request.user_agent) = (line(), line(), line());
        request.body = body;
        let (response, headers) = (self.cluster.handle(&request, time(now)), Array::new());
        for (name, value) in response.headers {
            headers.push(&name.into());
            headers.push(&value.into());
        }
        let watch = response
            .watch
            .map_or(JsValue::UNDEFINED, |watch| Watch(watch).into());
        Array::of4(
            &response.code.into(),
            &headers,
            &Uint8Array::from(&response.body[..]),
            &watch,
        )
    }

    /// As one JSON list.
    pub fn objects(&self) -> String {
        Value::from(self.cluster.objects()).to_string()
    }

    /// The latest writes.
    #[wasm_bindgen(unchecked_return_type = "T.Write[]")]
    pub fn history(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.HistoryCall")] call: JsValue,
    ) -> Reply {
        send(&self.cluster.history(&receive(call)?))
    }

    /// Those to one object, as a scenario file.
    pub fn scenario(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.HistoryCall")] call: JsValue,
    ) -> Result<Option<String>, Failure> {
        Ok(self
            .cluster
            .scenario(&receive(call)?)
            .map(|scenario| scenario.to_yaml()))
    }
}

#[cfg(feature = "commands")]
#[wasm_bindgen]
impl Cluster {
    /// One whose writes are told on a terminal.
    pub fn narrated(
        #[wasm_bindgen(unchecked_param_type = "T.ClusterCall")] call: JsValue,
        now: f64,
        #[wasm_bindgen(unchecked_param_type = "T.Presentation")] presentation: JsValue,
    ) -> Result<Cluster, Failure> {
        let (options, files) = parse(call)?;
        let (cluster, narrator) =
            http::Narrator::start(&options, &files, time(now), receive(presentation)?)?;
        Ok(Cluster {
            cluster,
            narrator: Some(narrator),
        })
    }

    /// Its writes since the last call.
    #[wasm_bindgen(unchecked_return_type = "T.Write[]")]
    pub fn tell(&mut self) -> Reply {
        send(
            &self
                .narrator
                .as_mut()
                .map(|narrator| narrator.tell(&self.cluster)),
        )
    }

    /// What they come to.
    #[wasm_bindgen(unchecked_return_type = "T.Rehearsed")]
    pub fn report(&self) -> Reply {
        send(
            &self
                .narrator
                .as_ref()
                .map(|narrator| narrator.report(&self.cluster)),
        )
    }
}

/// Times are in milliseconds since the request.
#[wasm_bindgen]
pub struct Watch(http::Watch);

#[wasm_bindgen]
impl Watch {
    /// The next piece of the body, which may be empty, or nothing at its end.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer> | undefined")]
    pub fn poll(&mut self, cluster: &Cluster, elapsed: f64) -> Option<Vec<u8>> {
        self.0
            .poll(&cluster.cluster, Duration::from_millis(elapsed as u64))
    }

    /// When to poll again even if nothing has been written.
    pub fn due(&self) -> f64 {
        self.0.due().as_secs_f64() * 1000.0
    }
}
