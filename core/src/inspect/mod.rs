//! Typed answers about objects, texts and writes, for the front ends of this repository.
//!
//! This is no part of the crate's stable interface. It holds what a front end would otherwise have
//! to know about Kubernetes, and no words or layout.
//!
//! | To learn | Start at |
//! | --- | --- |
//! | How each step of a scenario went | [`Player`] |
//! | What a step on a cluster did to each object | [`Round`] |
//! | What is wrong with the owners of a dump | [`Player::audit`] |
//! | A field's value, owners and merge rule | [`Object`] |
//! | The owners of each line of an object | [`Listing`] |
//! | What dropping a field does | [`dropping()`] |
//! | What a change of schema does to an object | [`retyped()`] |
//! | How a write ends by each method | [`AcrossMethods`] |
//! | How a write, or a whole step, ends on each release | [`AcrossReleases`], [`RunAcrossReleases`] |
//! | Where an object or a field is in a text | [`Sheet`] |

mod audit;
mod dropping;
mod listing;
mod methods;
mod object;
mod play;
mod releases;
mod retyping;
mod rounds;
mod sheet;
mod writes;

pub use dropping::{DropEffect, DropScope, Dropping, dropping};
pub use listing::{Line, Listing, Node, Unowned};
pub use methods::{AcrossMethods, Attempt, Unsuited};
pub use object::{Field, Merging, Object, TypeSource, Types};
pub use play::Player;
pub use releases::{AcrossReleases, RELEASES, RunAcrossReleases};
pub use retyping::{Retyped, retyped};
pub use rounds::{patched_kind_in, tool_of};
pub use sheet::{ManagedFields, Places, Sheet, Stretch};
pub use writes::{default_manager, html_safe_json, read_time, repair_patch, status_object};

pub use crate::audit::{AuditFinding, AuditResult};
pub use crate::cluster::ObjectKey;
pub use crate::explain::{About, Change, ChangeReason, Code, Explained, Finding, first_difference};
pub use crate::fieldset::Path;
pub use crate::redact::redact_with;
pub use crate::rehearsal::{Divergence, Ending};
pub use crate::scenario::{Played, Round, Run, Turn};
pub use crate::text::{Position, Span};
