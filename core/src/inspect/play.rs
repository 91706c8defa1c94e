//! Playing a scenario again and again while it is edited.

use std::rc::Rc;

use crate::audit::{AuditResult, with_installed_schema};
use crate::explain::{Finding, lint};
use crate::manifests::{Input, InputError, Schema};
use crate::release::Release;
use crate::scenario::{Played, Round, Scenario};

/// Enough for a scenario with a few schema changes. More would only hold on to each keystroke's.
const KEPT: usize = 4;

struct Kept {
    schema: Schema,
    /// Its lint, and the release that this is for.
    findings: Option<(Release, Vec<Finding>)>,
}

/// Keeps schemas, so that an edit to another input does not parse or lint a large CRD again.
#[derive(Default)]
pub struct Player {
    /// The most recently used comes last.
    schemas: Vec<Kept>,
    /// The last play on a cluster, so that to look at another of its objects costs no second one.
    last: Option<(Scenario, usize, Rc<[Round]>)>,
    /// The same for an audit.
    audited: Option<(Scenario, Rc<AuditResult>)>,
}

impl Player {
    /// Plays every step, and explains the one at an index.
    pub fn play(&mut self, scenario: &Scenario, explained: usize) -> Vec<Played> {
        scenario
            .walk(&mut |inputs| self.load(inputs), &|index| index == explained)
            .collect()
    }

    /// The same on a cluster, whichever version the scenario is of.
    pub fn rounds(&mut self, scenario: &Scenario, explained: usize) -> Rc<[Round]> {
        let is_same =
            |(last, step, _): &(Scenario, usize, _)| last == scenario && *step == explained;
        let rounds = match self.last.take().filter(is_same) {
            Some((.., rounds)) => rounds,
            None => scenario
                .rounds(&mut |inputs| self.load(inputs), &|index| index == explained)
                .into(),
        };
        self.last = Some((scenario.clone(), explained, rounds.clone()));
        rounds
    }

    /// Audits the live objects that a scenario starts with.
    pub fn audit(&mut self, scenario: &Scenario) -> Result<Rc<AuditResult>, InputError> {
        let result = match self.audited.take().filter(|(last, _)| last == scenario) {
            Some((_, result)) => result,
            None => {
                let live = scenario.live.clone().unwrap_or_else(|| "".into());
                with_installed_schema(&live, &scenario.schema, &scenario.kubernetes)?.into()
            }
        };
        self.audited = Some((scenario.clone(), result.clone()));
        Ok(result)
    }

    /// The findings of [`lint`](crate::lint).
    pub fn lint(&mut self, schema: &Schema) -> Vec<Finding> {
        match self
            .schemas
            .iter_mut()
            .find(|kept| kept.schema.inputs() == schema.inputs())
        {
            Some(kept) => {
                let release = schema.release();
                kept.findings.take_if(|(other, _)| *other != release);
                let (_, findings) = kept.findings.get_or_insert_with(|| (release, lint(schema)));
                findings.clone()
            }
            None => lint(schema),
        }
    }

    fn load(&mut self, inputs: &[Input]) -> Result<Schema, InputError> {
        let kept = match self
            .schemas
            .iter()
            .position(|kept| kept.schema.inputs() == inputs)
        {
            Some(index) => self.schemas.remove(index),
            None => Kept {
                schema: Schema::load(inputs.to_vec())?,
                findings: None,
            },
        };
        let schema = kept.schema.clone();
        self.schemas.push(kept);
        if self.schemas.len() > KEPT {
            self.schemas.remove(0);
        }
        Ok(schema)
    }
}
