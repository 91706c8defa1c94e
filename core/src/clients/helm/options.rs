//! Helm's flags, and the way of writing that they and the last release choose.

use super::error::Obstacle;
use super::history::History;
use super::{Helm, Major, record};
use crate::clients::deploy::{Flags, SetupError};

const MAX_NAME_LENGTH: usize = 53;

/// How an object that exists is brought up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Apply { force: bool },
    Patch,
    Replace,
}

pub(super) fn is_on(flag: Option<bool>) -> bool {
    flag == Some(true)
}

/// Refuses flags that contradict each other whatever was deployed last.
pub(super) fn check(major: Major, flags: Flags) -> Result<(), SetupError> {
    let [applies, forces, replaces] =
        [flags.server_side, flags.force_conflicts, flags.replace].map(is_on);
    let message = if major == Major::Three && (applies || forces) {
        "Helm 3 has no server-side apply, and so neither --server-side nor --force-conflicts. Helm \
         4 has both."
    } else if flags.prune == Some(false) {
        "Helm always deletes what the manifests no longer have, unless the live object has the \
         annotation helm.sh/resource-policy: keep."
    } else if replaces && (applies || forces) {
        "Helm's --force-replace is no apply, so it goes with neither --server-side=true nor \
         --force-conflicts."
    } else if forces && flags.server_side == Some(false) {
        "Helm's --force-conflicts does not go with --server-side=false."
    } else {
        return Ok(());
    };
    Err(SetupError::Flags(message.into()))
}

pub(super) fn check_name(name: &str) -> Result<(), SetupError> {
    let is_label = |label: &str| {
        let is_allowed =
            |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        !label.is_empty()
            && label.bytes().all(is_allowed)
            && !label.starts_with('-')
            && !label.ends_with('-')
    };
    if name.len() <= MAX_NAME_LENGTH && name.split('.').all(is_label) {
        return Ok(());
    }
    Err(SetupError::Flags(format!(
        "{name:?} cannot be a Helm release. Its name has at most {MAX_NAME_LENGTH} lower-case \
         letters, digits, `-` and `.`, and starts and ends with a letter or a digit."
    )))
}

impl Helm {
    /// Left to itself, Helm 4 installs by server-side apply, and upgrades as the last revision was
    /// deployed.
    pub fn is_server_side(&self, flags: Flags) -> bool {
        let by_default = match self.history {
            History::Upgrade {
                last_was_applied, ..
            } => last_was_applied,
            History::Install | History::Blocked(_) => true,
        };
        self.major == Major::Four && flags.server_side.unwrap_or(by_default)
    }

    /// What ends a deploy that gets as far as to update objects.
    pub fn obstacle(&self, flags: Flags) -> Option<Obstacle> {
        match self.history {
            History::Blocked(obstacle) => Some(obstacle),
            _ if self.record_size > record::MAX_SIZE => Some(Obstacle::RecordTooLarge),
            _ => self.method(flags).err(),
        }
    }

    /// Helm holds its flags against the method only when it comes to update objects, which is after
    /// the first hooks.
    pub(super) fn method(&self, flags: Flags) -> Result<Method, Obstacle> {
        let force = self.major == Major::Four && is_on(flags.force_conflicts);
        match (self.is_server_side(flags), is_on(flags.replace)) {
            (true, true) => Err(Obstacle::ReplaceWithApply),
            (true, false) => Ok(Method::Apply { force }),
            (false, _) if force => Err(Obstacle::ForceWithoutApply),
            (false, true) => Ok(Method::Replace),
            (false, false) => Ok(Method::Patch),
        }
    }
}
