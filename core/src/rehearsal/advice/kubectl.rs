//! kubectl has no settings and keeps no record of a release, so a write's own findings say nearly
//! all.

use super::Advice;

pub(super) struct Kubectl;

impl Advice for Kubectl {
    fn server_side_option(&self) -> &'static str {
        "--server-side"
    }
}
