//! What kubectl adds around its requests: client-side apply, its migration to server-side, and
//! replace.

mod client_side;
mod error;
mod release;
mod server_side;

pub(super) use client_side::annotated;
pub(crate) use error::KubectlError;
pub(super) use release::load;

use super::delivery::{Delivery, Failure, Manner, Submission};
use crate::cluster::{Address, Cluster};
use crate::kinds::decode_metadata;
use crate::ownership::{KUBECTL, LAST_APPLIED};
use crate::server::{FieldValidation, Verb, Write};
use crate::value::Value;

pub(crate) const CLIENT_SIDE_APPLY: &str = "kubectl-client-side-apply";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    ClientSideApply,
    ServerSideApply,
    Replace,
}

impl Command {
    pub fn default_manager(self) -> &'static str {
        match self {
            Command::ClientSideApply => CLIENT_SIDE_APPLY,
            Command::ServerSideApply => KUBECTL,
            Command::Replace => "kubectl-replace",
        }
    }

    pub fn manner(self) -> Manner {
        match self {
            Command::ClientSideApply => Manner::ClientSideApply,
            Command::ServerSideApply => Manner::ServerSideApply,
            Command::Replace => Manner::Update,
        }
    }

    /// Runs the command on a file that holds the submission's body.
    pub fn send(self, cluster: &mut Cluster, submission: &Submission) -> Delivery {
        let verb = if self == Command::Replace {
            Verb::Update
        } else {
            Verb::Apply
        };
        let mut write = submission.write(verb, self.default_manager(), FieldValidation::Strict);
        let delivery = self.run(cluster, submission, &mut write);
        Delivery {
            manner: self.manner(),
            ..delivery.unwrap_or_else(|failure| Delivery::failed(&write, failure))
        }
    }

    fn run(
        self,
        cluster: &mut Cluster,
        submission: &Submission,
        write: &mut Write,
    ) -> Result<Delivery, Failure> {
        let address = &submission.address;
        // kubectl sends what it has parsed, so the server never sees a repeated key.
        write.spelling.duplicates.clear();
        let mut missing = vec!["apiVersion", "kind"];
        missing.retain(|key| write.body[*key].text().is_empty());
        if !missing.is_empty() && write.field_validation != FieldValidation::Ignore {
            return Err(KubectlError::NoType(missing).into());
        }
        check(cluster, &write.body)?;
        if address.kind.absence.is_some() {
            let key = address
                .key
                .in_namespace(write.body["metadata"]["namespace"].text());
            return Err(KubectlError::NoMatch(Box::new(Address {
                key,
                ..address.clone()
            }))
            .into());
        }
        if address.key.namespace.is_empty() {
            write.body.remove_in(&["metadata", "namespace"]);
        } else if write.body["metadata"]["namespace"].text().is_empty() {
            write
                .body
                .set_in(&["metadata", "namespace"], address.key.namespace.clone());
        } else if let Some(flag) = &submission.namespace_flag
            && *flag != address.key.namespace
        {
            return Err(
                KubectlError::OtherNamespace(address.key.namespace.clone(), flag.clone()).into(),
            );
        }
        let prefix = write.body["metadata"]["generateName"].text();
        if self != Command::Replace && address.key.name.is_empty() && !prefix.is_empty() {
            return Err(KubectlError::GenerateName(prefix.into()).into());
        }
        match self {
            Command::ClientSideApply => client_side::apply(cluster, address, write),
            Command::ServerSideApply => server_side::apply(cluster, address, write),
            Command::Replace => replace(cluster, address, write),
        }
    }
}

/// What kubectl finds wrong with an object as it reads it.
pub(super) fn check(cluster: &Cluster, body: &Value) -> Result<(), KubectlError> {
    decode_metadata(cluster.release, body)
        .map(drop)
        .map_err(KubectlError::Metadata)
}

/// `create` and `replace` bring a last-applied annotation up to date, and add none.
pub(super) fn reannotated(body: &Value) -> Value {
    let has_annotation = body
        .get_in(&LAST_APPLIED)
        .is_some_and(|text| !text.text().is_empty());
    if has_annotation {
        annotated(body)
    } else {
        body.clone()
    }
}

fn replace(
    cluster: &mut Cluster,
    address: &Address,
    write: &mut Write,
) -> Result<Delivery, Failure> {
    write.body = reannotated(&write.body);
    if write.body["metadata"]["resourceVersion"].text().is_empty()
        && let Some(live) = cluster.get(address)?
    {
        write.body.copy_in(&["metadata", "resourceVersion"], &live);
    }
    Ok(Delivery::of(write, cluster.write(address, write)))
}
