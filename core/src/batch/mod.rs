//! Many objects from many files, as the command line takes them: a chart, a dump, and schemas.
//!
//! `workspace` puts them into one cluster, and `present` places each finding in its file and masks
//! Secrets. `screen` finds the files that have to be left out.

mod apply;
mod blame;
mod lint;
mod mask;
mod present;
mod screen;
mod workspace;

pub use apply::{Applied, Apply};
pub use blame::{Blamed, Blaming, blame};
pub use lint::{Linted, lint_files};
pub use present::{Diff, Identity, Presentation, Written};
pub(crate) use present::{Presenter, Sources};
pub use screen::{Screened, Screening};
pub(crate) use workspace::{Workspace, read_some};
