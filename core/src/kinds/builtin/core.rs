//! The core group.

use super::Rules;
use crate::kinds::names;

pub(super) const KINDS: &[Rules] = &[Rules { kind: "ConfigMap", name: names::dns_subdomain, ..Rules::PLAIN }];
