//! Parsed schemas, kept so that typing in another box does not parse or lint a large CRD again.

use crate::explain::{Finding, lint};
use crate::manifests::{Input, InputError, Schema};

/// Enough for a scenario with a few schema changes. More would only hold on to each keystroke's version.
const KEPT: usize = 4;

struct Kept {
    schema: Schema,
    findings: Option<Vec<Finding>>,
}

/// The most recently used comes last.
#[derive(Default)]
pub(super) struct Schemas(Vec<Kept>);

impl Schemas {
    pub fn load(&mut self, inputs: &[Input]) -> Result<Schema, InputError> {
        let kept = match self.0.iter().position(|kept| kept.schema.inputs() == inputs) {
            Some(index) => self.0.remove(index),
            None => Kept { schema: Schema::load(inputs.to_vec())?, findings: None },
        };
        let schema = kept.schema.clone();
        self.0.push(kept);
        if self.0.len() > KEPT {
            self.0.remove(0);
        }
        Ok(schema)
    }

    pub fn lint(&mut self, schema: &Schema) -> Vec<Finding> {
        match self.0.iter_mut().find(|kept| kept.schema.inputs() == schema.inputs()) {
            Some(kept) => kept.findings.get_or_insert_with(|| lint(schema)).clone(),
            None => lint(schema),
        }
    }
}
