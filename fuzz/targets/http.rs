//! Any requests are answered, every refusal is a `Status`, and the history can be explained.
//!
//! A zero byte ends a request, which is a line each for the method, the target, `Content-Type` and
//! `Accept`, and then the body.
#![no_main]

use std::time::Duration;

use fieldlens::Time;
use fieldlens::http::{Cluster, ClusterOptions, HistoryOptions, Request};

const CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (now, mut options) = (Time::default(), ClusterOptions::default());
    (options.objects, options.garbage_collection) = (vec![CRD.into()], true);
    let (mut cluster, mut watches) = (Cluster::new(&options, now).unwrap(), Vec::new());
    for one in bytes.split(|byte| *byte == 0).take(8) {
        let mut parts = one.splitn(5, |byte| *byte == b'\n');
        let head = [(); 4].map(|()| String::from_utf8_lossy(parts.next().unwrap_or_default()));
        let mut request = Request::new(&head[0], &head[1]);
        (request.content_type, request.accept) = (&head[2], &head[3]);
        request.body = parts.next().unwrap_or_default();
        let response = cluster.handle(&request, now);
        if response.code >= 400 {
            let status: serde_json::Value = serde_json::from_slice(&response.body).unwrap();
            assert_eq!(status["code"], response.code);
        }
        watches.extend(response.watch);
    }
    for mut watch in watches {
        while let Some(piece) = watch
            .poll(&cluster, Duration::ZERO)
            .filter(|piece| !piece.is_empty())
        {
            for event in
                serde_json::Deserializer::from_slice(&piece).into_iter::<serde::de::IgnoredAny>()
            {
                event.unwrap();
            }
        }
    }
    let mut all = HistoryOptions::default();
    all.explain = true;
    cluster.history(&all);
    cluster.scenario(&all);
});
