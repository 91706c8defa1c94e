//! A request that is ready to be sent, as often as an explanation needs.

use std::sync::Arc;

use super::amendment::Amendment;
use super::caveat::InputCaveat;
use super::parsed::Parsed;
use super::spelling;
use crate::clients::{Delivery, Failure, KubectlError, Submission};
use crate::cluster::{Address, Cluster};
use crate::kinds::Kind;
use crate::manifests::{ErrorCode, InputError, Manifest};
use crate::patch::{JsonFault, StrategicFault};
use crate::server::{Caveat, FieldValidation, Refusal, StaleCache, Target, Verb};
use crate::text::Parse;
use crate::value::{MAX_DEPTH, Step, Time, Value};

#[derive(Clone)]
pub(crate) struct Resolved {
    pub parsed: Parsed,
    pub address: Address,
    pub body: Manifest,
    /// The live object as it was given.
    pub live: Option<Manifest>,
    /// The same, as the server reads it from storage at the address.
    pub stored: Option<Value>,
    pub now: Time,
    pub caveats: Vec<InputCaveat>,
    /// Whether anybody will read a fix's edited text. Making it costs several times as much as
    /// trying the fix.
    pub edits_text: bool,
    /// Whether an explanation has the changes, besides the findings.
    pub lists_changes: bool,
    /// Whether those include the fields that only get a value, which a diff shows as well.
    pub lists_new_values: bool,
    pub(super) stale_cache: Option<StaleCache>,
}

impl Resolved {
    pub fn kind(&self) -> &Kind {
        &self.address.kind
    }

    /// The request after a fix, at the same time. `known` may be the reading of its live text.
    pub fn amended(
        &self,
        amendment: &Amendment,
        known: Option<&Arc<Parse>>,
    ) -> Result<Resolved, InputError> {
        let mut amended = self.parsed.amended(amendment, known)?;
        amended.options.now = Some(self.now);
        amended.resolve()
    }

    /// Sends the body to a cluster that holds only the live object.
    pub fn execute(&self) -> Delivery {
        let mut cluster = Cluster::of_one(&self.address, self.stored.clone(), self.now);
        cluster.stale_cache = self.stale_cache.clone();
        self.send(&mut cluster)
    }

    /// Sends the body to a cluster that has the live object at the address.
    pub fn send(&self, cluster: &mut Cluster) -> Delivery {
        let (client, submission) = (&self.parsed.client, self.submission());
        if self.kind().is_unknown() {
            let target = Target {
                kind: "object".into(),
                name: self.address.key.name.to_string(),
                ..Target::default()
            };
            let unsent = submission.write(Verb::Update, "", FieldValidation::Warn);
            return Delivery {
                manner: client.manner(),
                ..Delivery::failed(&unsent, Refusal::NotFound(target).into())
            };
        }
        let mut delivery = client.send(cluster, &submission);
        self.add_caveats(&mut delivery);
        delivery
    }

    fn submission(&self) -> Submission {
        let Parsed {
            client, options, ..
        } = &self.parsed;
        Submission {
            spelling: spelling::of(&self.body, client, self.kind()),
            manager: options
                .manager
                .as_deref()
                .filter(|name| !name.is_empty())
                .map(Into::into),
            subresource: options.subresource,
            field_validation: options.field_validation.clone(),
            force: options.force,
            namespace_flag: options
                .namespace
                .as_deref()
                .filter(|_| options.is_namespace_flag)
                .map(Into::into),
            ..Submission::new(self.address.clone(), self.body.value.clone())
        }
    }

    /// Adds what holds for every request that the client sent, and so is said once.
    pub fn add_caveats(&self, delivery: &mut Delivery) {
        let (kind, live) = (self.kind(), self.live.as_ref().map(|live| &live.value));
        delivery.caveats.extend(Caveat::of_schema(kind, live));
        delivery.caveats.extend(Caveat::of_writes(kind, live));
        delivery.caveats.extend(Caveat::of_sizes(
            kind,
            &self.body.value,
            delivery.result.as_ref().ok(),
        ));
    }

    /// An error if the write fails by this engine's limits, and not by the server's.
    pub fn check_limits(&self, delivery: &Delivery) -> Result<(), InputError> {
        match &delivery.result {
            Err(Failure::Server(Refusal::JsonPatch(error)))
                if error.fault == JsonFault::TooDeep =>
            {
                let message = format!(
                    "The patch nests the object more than {MAX_DEPTH} levels deep, which is the \
                     limit here."
                );
                Err(self.body.error_at(
                    ErrorCode::TooDeep,
                    &[Step::Index(error.operation)],
                    message,
                ))
            }
            Err(
                Failure::Server(Refusal::StrategicPatch(error))
                | Failure::Kubectl(KubectlError::NoPatch(error)),
            ) if error.fault == StrategicFault::TooRepetitive => {
                let message =
                    "Too many items of this list have the same merge key. Write them as one item.";
                Err(self
                    .body
                    .error_at(ErrorCode::TooLarge, &error.location, message))
            }
            _ => Ok(()),
        }
    }
}
