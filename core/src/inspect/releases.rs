//! One step of a scenario on every release. It meets the same objects on each, as after an upgrade.

use crate::cluster::ObjectKey;
use crate::explain::Explained;
use crate::manifests::InputError;
use crate::rehearsal::{Divergence, Ending, Rehearsal, divergences, paired};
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

/// How a step that concerns several objects ends on each of the [`RELEASES`].
pub struct RunAcrossReleases {
    /// Whether the client would report a failure, for each release.
    pub failures: Vec<bool>,
    /// One for each turn, and then for each object that only another release gets to.
    pub objects: Vec<(ObjectKey, AcrossReleases)>,
}

impl AcrossReleases {
    /// For a write to one object.
    pub fn of_request(request: &Request) -> AcrossReleases {
        let run = |release: Release| {
            let moved = Request {
                kubernetes: request.kubernetes.moved_to(&release.to_string()).0,
                ..request.clone()
            };
            let resolved = moved.resolve()?;
            let answer = Explained::new(&resolved, resolved.execute(), false)?;
            Ok(Ending::new(Some(&resolved), &answer))
        };
        let ending = |&release| run(release).unwrap_or_else(|error| unusable(release, &error));
        AcrossReleases::new(RELEASES.iter().map(ending).collect())
    }

    /// For one object of a run, if that is a deploy.
    pub fn of_deploy(run: &Run, turn: &Turn) -> Option<AcrossReleases> {
        let mut turns = run.turns.iter();
        let at = turns.position(|other| std::ptr::eq(other, turn))?;
        let (_, objects) = deployed(run.rehearsal.as_ref()?)?;
        let (_, endings) = objects.into_iter().nth(at)?;
        Some(AcrossReleases::new(endings))
    }

    fn new(endings: Vec<Ending>) -> AcrossReleases {
        AcrossReleases {
            divergences: divergences(&endings),
            endings,
        }
    }
}

impl RunAcrossReleases {
    /// A deploy is run anew on each release. Other writes each meet the object that they met.
    pub fn of(run: &Run) -> RunAcrossReleases {
        let mut objects = Vec::new();
        if let Some((failures, each)) = run.rehearsal.as_ref().and_then(deployed) {
            for (key, endings) in each {
                objects.push((key, AcrossReleases::new(endings)));
            }
            return RunAcrossReleases { failures, objects };
        }
        let mut failures = vec![false; RELEASES.len()];
        for Turn { key, played, .. } in &run.turns {
            let across = match (&played.request, &played.result) {
                (Some(request), _) => AcrossReleases::of_request(request),
                (None, Ok(_)) => continue,
                (None, Err(error)) => {
                    let ending = |&release| unusable(release, error);
                    AcrossReleases::new(RELEASES.iter().map(ending).collect())
                }
            };
            for (has_failed, ending) in failures.iter_mut().zip(&across.endings) {
                *has_failed |= ending.refusal.is_some();
            }
            objects.push((key.clone(), across));
        }
        RunAcrossReleases { failures, objects }
    }
}

/// Input that only some releases can use counts as refused by the others.
fn unusable(release: Release, error: &InputError) -> Ending {
    let status = Status::new(400, "BadRequest", error.message.clone());
    Ending::unsent(release, Some(status))
}

/// Each object of a deploy, with an ending for each release.
type Endings = Vec<(ObjectKey, Vec<Ending>)>;

/// Whether a deploy fails on each release, and how its objects end there.
fn deployed(rehearsal: &Rehearsal) -> Option<(Vec<bool>, Endings)> {
    let on = |version: &str| rehearsal.moved_to(version).0.play();
    let (_, own, _) = rehearsal.play().ok()?;
    let unsent = Vec::from_iter(RELEASES.iter().map(|&one| Ending::unsent(one, None)));
    let blank = |key: &ObjectKey| (key.clone(), unsent.clone());
    let mut objects: Endings = own.iter().map(|row| blank(&row.key)).collect();
    let mut failures = Vec::new();
    for (column, &release) in RELEASES.iter().enumerate() {
        let (stage, rows, _) = match on(&release.to_string()) {
            Ok(played) => played,
            Err(error) => {
                failures.push(true);
                for (_, endings) in &mut objects {
                    endings[column] = unusable(release, &error);
                }
                continue;
            }
        };
        failures.push(stage.run.has_failed);
        for (at, (key, [_, row])) in paired(&own, &rows).into_iter().enumerate() {
            // Releases that get to the same further objects do so in the same order.
            let is_known = objects.get(at).is_some_and(|known| known.0 == *key);
            if !is_known {
                objects.push(blank(key));
            }
            let at = if is_known { at } else { objects.len() - 1 };
            if let Some(row) = row {
                objects[at].1[column] = Ending::of_row(row);
            }
        }
    }
    Some((failures, objects))
}
