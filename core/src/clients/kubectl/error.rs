//! What kubectl refuses by itself. `Display` is its message.

use std::fmt;

use crate::cluster::Address;
use crate::kinds::DecodeError;
use crate::patch::StrategicError;
use crate::text::ReadError;
use crate::value::Quoted;

#[derive(Clone, Debug)]
pub(crate) enum KubectlError {
    ForceWithoutServerSide,
    SubresourceWithoutServerSide,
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
