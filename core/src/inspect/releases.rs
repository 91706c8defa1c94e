//! One step of a scenario on every release. It meets the same objects on each, as after an upgrade.

use crate::explain::Explained;
use crate::manifests::InputError;
use crate::rehearsal::{Divergence, Ending, divergences};
use crate::release::Release;
use crate::request::Request;
use crate::scenario::{Run, Turn};
use crate::server::Status;

/// Those that are modelled, oldest first.
pub const RELEASES: &[Release] = &Release::ALL;

/// How a write ends on each of the [`RELEASES`].
pub struct AcrossReleases {
    /// In their order.
    pub endings: Vec<Ending>,
    /// The gravest first.
    pub divergences: Vec<Divergence>,
}

impl AcrossReleases {
    /// For a write to one object.
    pub fn of_request(request: &Request) -> AcrossReleases {
        AcrossReleases::new(&|release| {
            let moved = Request {
                kubernetes: request.kubernetes.moved_to(&release.to_string()).0,
                ..request.clone()
            };
            let resolved = moved.resolve()?;
            let answer = Explained::new(&resolved, resolved.execute(), false)?;
            Ok(Ending::new(Some(&resolved), &answer))
        })
    }

    /// For one object of a run, if that is a deploy.
    pub fn of_deploy(run: &Run, turn: &Turn) -> Option<AcrossReleases> {
        let rehearsal = run.rehearsal.as_ref()?;
        let is_namesake = |other: &&Turn| other.key == turn.key;
        let mut namesakes = run.turns.iter().filter(is_namesake);
        let visit = namesakes.position(|other| std::ptr::eq(other, turn))?;
        Some(AcrossReleases::new(&|release| {
            let (_, rows, _) = rehearsal.moved_to(&release.to_string()).0.play()?;
            let row = rows.iter().filter(|row| row.key == turn.key).nth(visit);
            Ok(row.map_or_else(|| Ending::unsent(release, None), Ending::of_row))
        }))
    }

    /// Input that only some releases can use counts as refused by the others.
    fn new(run: &dyn Fn(Release) -> Result<Ending, InputError>) -> AcrossReleases {
        let ending = |&release: &Release| {
            run(release).unwrap_or_else(|error| {
                Ending::unsent(release, Some(Status::new(400, "BadRequest", error.message)))
            })
        };
        let endings: Vec<Ending> = RELEASES.iter().map(ending).collect();
        AcrossReleases {
            divergences: divergences(&endings),
            endings,
        }
    }
}
