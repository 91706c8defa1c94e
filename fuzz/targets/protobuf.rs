//! Any body is read or refused, and what is created from one is JSON. The input's first line is the
//! target.
#![no_main]

use fieldlens::Time;
use fieldlens::http::{Cluster, ClusterOptions, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |byte| *byte == b'\n');
    let target = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let body = parts.next().unwrap_or_default();
    let mut cluster = Cluster::new(&ClusterOptions::default(), Time::default()).unwrap();
    for method in ["POST", "DELETE"] {
        let mut request = Request::new(method, &target);
        (request.content_type, request.body) = ("application/vnd.kubernetes.protobuf", body);
        let response = cluster.handle(&request, Time::default());
        serde_json::from_slice::<serde::de::IgnoredAny>(&response.body).unwrap();
    }
});
