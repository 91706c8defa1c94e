//! A cluster in memory, behind Kubernetes' own HTTP API. It takes and returns bytes, and does no
//! I/O. Start at [`Cluster`].

// `route` finds the handler of a request: `discovery`, `read` and `watch`, or `write`
// and `delete`. Every change goes through `storage`, which keeps the journal that lists and watches
// read, and notes what `crds` and `collector` have to follow up.

mod allocate;
mod body;
mod collector;
mod crds;
mod delete;
mod discovery;
mod failure;
mod fields;
mod fights;
#[cfg_attr(not(feature = "go-clients"), path = "no_go.rs")]
mod go;
mod history;
mod json_path;
mod labels;
mod message;
mod narrator;
mod read;
mod replay;
mod resource;
mod route;
mod seed;
mod storage;
mod view;
mod watch;
mod write;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use history::{HistoryOptions, Write};
pub use message::{Request, Response};
#[doc(hidden)]
pub use narrator::Narrator;
pub use watch::Watch;

use crate::cluster::{Cluster as Store, ObjectKey};
use crate::manifests::{File, Input, InputError};
use crate::release::Approximation;
use crate::request::Kubernetes;
use crate::value::{Time, Value};

/// What a [`Cluster`] starts with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ClusterOptions {
    /// Objects that are there from the start, such as a dump. Their namespaces are there too.
    pub objects: Vec<Input>,
    /// The server to answer as. With no version, it is the newest.
    pub kubernetes: Kubernetes,
    /// Whether an object goes when its owners have gone, and a Namespace's contents go with it.
    pub garbage_collection: bool,
}

/// An API server with its storage.
///
/// ```
/// use fieldlens::Time;
/// use fieldlens::http::{Cluster, ClusterOptions, Request};
///
/// let now = Time::from_unix_seconds(1_750_000_000);
/// let mut cluster = Cluster::new(&ClusterOptions::default(), now)?;
/// let mut request = Request::new("POST", "/api/v1/namespaces/default/configmaps");
/// request.body = br#"{"metadata": {"name": "demo"}}"#;
/// assert_eq!(cluster.handle(&request, now).code, 201);
/// assert_eq!(cluster.handle(&request, now).code, 409);
/// # Ok::<(), fieldlens::InputError>(())
/// ```
pub struct Cluster {
    store: Store,
    kubernetes: Kubernetes,
    approximations: Vec<Approximation>,
    resources: resource::Resources,
    journal: storage::Journal,
    history: history::History,
    pools: allocate::Pools,
    /// There is one only with garbage collection.
    graph: Option<collector::Graph>,
    /// The objects that a change has left work on.
    pending: BTreeSet<ObjectKey>,
    /// Each watch holds a copy, so one that is dropped no longer counts.
    watches: Arc<()>,
    /// Counts what has been made up, so that no name or uid comes twice.
    nonce: u64,
}

impl Cluster {
    /// `now` is the time of creation of those objects that have none.
    pub fn new(options: &ClusterOptions, now: Time) -> Result<Cluster, InputError> {
        let name = |index| match options.objects.len() {
            1 => "objects".to_owned(),
            _ => format!("objects[{index}]"),
        };
        let inputs = options.objects.iter().enumerate();
        let files: Vec<File> = inputs
            .map(|(index, input)| File::new(name(index), input.clone()))
            .collect();
        Cluster::of_files(options, &files, now)
    }

    /// Answers one request. A refusal is a response too.
    pub fn handle(&mut self, request: &Request, now: Time) -> Response {
        self.store.now = now;
        let mut warnings = Vec::new();
        let answer = self.route(request, &mut warnings);
        self.follow_up();
        answer.unwrap_or_else(Response::from).warned(&warnings)
    }

    /// Every object, by group, kind, name and namespace, in the version of its last write.
    pub fn objects(&self) -> Vec<Value> {
        let all = self.store.objects();
        let services = self
            .store
            .address(&ObjectKey::first_of("", "Service"), "v1");
        all.map(|(key, object)| match &services {
            Ok(address) if key.is_of("", "Service") => address.kind.codec().shown(object.clone()),
            _ => object.clone(),
        })
        .collect()
    }
}
