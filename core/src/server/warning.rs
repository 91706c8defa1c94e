//! The server's own warnings, which it sends in headers. `Display` is its wording.

use std::fmt;

use super::refusal::source;
use crate::text::Duplicate;
use crate::validation::{Advice, advice};
use crate::value::{Location, Quoted, Str};

#[derive(Clone, Debug)]
pub(crate) enum Warning {
    Deprecated(Str),
    UnknownField(Location),
    /// In an apply, which the server reads as YAML.
    DuplicateKey(Duplicate),
    DuplicateField(Duplicate),
    DuplicateOwnerReferences {
        uids: Vec<Str>,
        /// A patch is looked at only after admission, which the server then blames.
        is_late: bool,
    },
    Advice(Advice),
    /// A value breaks a CEL rule, and passes because the write leaves it alone.
    Ratcheted(Advice),
}

impl Warning {
    /// The texts that reach the writer. The server's limit on their size holds for all together.
    pub fn as_sent(warnings: &[Warning]) -> Vec<String> {
        let all = warnings.iter().map(|warning| warning.to_string().into());
        let sent = advice::as_sent(all.collect(), false);
        sent.into_iter().map(|advice| advice.text).collect()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warning::Deprecated(text) => f.write_str(text),
            Warning::UnknownField(location) => {
                write!(
                    f,
                    "{}unknown field {}",
                    source(location),
                    Quoted(&location.to_string())
                )
            }
            Warning::Advice(advice) | Warning::Ratcheted(advice) => f.write_str(&advice.text),
            Warning::DuplicateKey(duplicate) => f.write_str(&duplicate.yaml_warning()),
            Warning::DuplicateField(duplicate) => {
                write!(
                    f,
                    "{}{}",
                    source(&duplicate.location),
                    duplicate.json_warning()
                )
            }
            Warning::DuplicateOwnerReferences { uids, is_late } => write!(
                f,
                ".metadata.ownerReferences contains duplicate entries{}; API server dedups owner \
                 references in 1.20+, and may reject such requests as early as 1.24; please fix \
                 your requests; duplicate UID(s) observed: {}",
                if *is_late {
                    " after mutating admission happens"
                } else {
                    ""
                },
                uids.join(", ")
            ),
        }
    }
}
