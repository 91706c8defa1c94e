//! What kubectl refuses by itself. `Display` is its message.

use std::fmt;

use crate::cluster::Address;
use crate::kinds::DecodeError;
use crate::patch::StrategicError;
use crate::text::ReadError;
use crate::value::{Quoted, Str};

#[derive(Clone, Debug)]
pub(crate) enum KubectlError {
    ForceWithoutServerSide,
    SubresourceWithoutServerSide,
    /// Which of `apiVersion` and `kind` the object lacks.
    NoType(Vec<&'static str>),
    /// The object's namespace, and that of `--namespace`.
    OtherNamespace(Str, Str),
    /// An apply has only this `generateName`.
    GenerateName(Str),
    /// Discovery does not list the kind.
    NoMatch(Box<Address>),
    /// kubectl decodes `metadata` itself before it sends anything.
    Metadata(DecodeError),
    /// The live object's last-applied annotation is not a JSON object.
    UnreadableLastApplied,
    /// The three-way patch cannot be worked out. The location's keys are the config's.
    NoPatch(StrategicError),
    /// The server cannot read kubectl's JSON as YAML.
    UnreadableBody(ReadError),
}

impl fmt::Display for KubectlError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            KubectlError::ForceWithoutServerSide => {
                f.write_str("--force-conflicts only works with --server-side")
            }
            KubectlError::SubresourceWithoutServerSide => {
                f.write_str("--subresource can only be specified for --server-side")
            }
            KubectlError::NoType(keys) => {
                let reasons = match keys[..] {
                    [key] => format!("{key} not set"),
                    _ => "[apiVersion not set, kind not set]".into(),
                };
                write!(
                    f,
                    "error validating \"STDIN\": error validating data: {reasons}; if you choose to \
                     ignore these errors, turn validation off with --validate=false"
                )
            }
            KubectlError::OtherNamespace(own, flag) => write!(
                f,
                "the namespace from the provided object {} does not match the namespace {}. You \
                 must pass '--namespace={own}' to perform this operation.",
                Quoted(own),
                Quoted(flag)
            ),
            KubectlError::GenerateName(prefix) => {
                write!(f, "from {prefix}: cannot use generate name with apply")
            }
            KubectlError::NoMatch(address) => write!(
                f,
                "resource mapping not found for name: {} namespace: {} from \"STDIN\": no matches \
                 for kind {} in version {}\nensure CRDs are installed first",
                Quoted(&address.key.name),
                Quoted(&address.key.namespace),
                Quoted(&address.kind.name),
                Quoted(&address.kind.api_version)
            ),
            KubectlError::Metadata(error) => write!(f, "unable to decode: {error}"),
            KubectlError::UnreadableLastApplied => {
                f.write_str("error when creating patch: invalid JSON document")
            }
            KubectlError::NoPatch(error) => write!(f, "error when creating patch: {}", error.fault),
            KubectlError::UnreadableBody(error) => write!(f, "error decoding YAML: {error}"),
        }
    }
}
