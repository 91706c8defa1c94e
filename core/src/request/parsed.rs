//! A request whose texts have been read, so that trying a fix reads only the one that it changes.

use std::sync::Arc;

use super::amendment::Amendment;
use super::history::History;
use super::kubernetes::Kubernetes;
use super::method::body_name;
use super::options::WriteOptions;
use crate::clients::Client;
use crate::manifests::{Input, InputError, InputName, Manifest, Schema};
use crate::text::Parse;

#[derive(Clone)]
pub(crate) struct Parsed {
    pub kubernetes: Kubernetes,
    pub client: Client,
    pub schema: Option<Schema>,
    pub options: WriteOptions,
    pub history: History,
    /// Every object of the live input.
    pub lives: Vec<Manifest>,
    /// Every object of the body's input, or every document of a patch's.
    pub bodies: Vec<Manifest>,
}

impl Parsed {
    /// A request that has neither a body nor a live object yet.
    pub fn new(client: Client, schema: Option<Schema>, options: WriteOptions) -> Parsed {
        let (history, lives, bodies) = Default::default();
        Parsed {
            kubernetes: Kubernetes::default(),
            client,
            schema,
            options,
            history,
            lives,
            bodies,
        }
    }

    pub fn body_name(&self) -> InputName {
        body_name(self.client.manner())
    }

    pub(super) fn read_live(&mut self, input: &Input) -> Result<(), InputError> {
        self.lives = Manifest::objects(input, InputName::Live)?;
        Ok(())
    }

    pub(super) fn read_body(&mut self, input: &Input) -> Result<(), InputError> {
        let read = if self.client.manner().is_patch() {
            Manifest::documents
        } else {
            Manifest::objects
        };
        let name = self.body_name();
        let split = match self.client.splitter() {
            Some(splitter) => input.split_by(splitter, name)?,
            None => None,
        };
        self.bodies = read(split.as_ref().unwrap_or(input), name)?;
        Ok(())
    }

    /// `known` may be the reading of the amendment's live text.
    pub fn amended(
        &self,
        amendment: &Amendment,
        known: Option<&Arc<Parse>>,
    ) -> Result<Parsed, InputError> {
        let mut amended = Parsed {
            options: amendment.applied_to(&self.options),
            kubernetes: self.kubernetes.amended(amendment),
            ..self.clone()
        };
        if let Some(method) = amendment.method {
            amended.client = amended.client.switched_to(method.client());
        }
        amended.schema = match (&self.schema, &amendment.schema) {
            (Some(schema), Some(inputs)) => Some(schema.mended(inputs)?),
            _ => amendment.load_schema()?.or(amended.schema),
        };
        if let Some(live) = &amendment.live {
            amended.lives = Manifest::objects_given(known, live, InputName::Live)?;
        }
        amendment
            .body()
            .into_iter()
            .try_for_each(|body| amended.read_body(body))?;
        Ok(amended)
    }
}
