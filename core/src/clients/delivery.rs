//! What a client is given to send, and what comes of it.

use super::argocd::ArgoCdError;
use super::caveat::ClientCaveat;
use super::flux::FluxError;
use super::handover::Handover;
use super::helm::HelmError;
use super::kubectl::KubectlError;
use crate::cluster::{Address, Unserved};
use crate::server::{
    Answer, Caveat, FieldValidation, PatchType, Refusal, Spelling, Status, Subresource, Trace,
    Verb, Warning, Write, WriteEffect,
};
use crate::value::{Str, Value};

/// One object or patch, and the options that its user gave. A client has its own defaults for the
/// others.
#[derive(Clone)]
pub(crate) struct Submission {
    pub address: Address,
    pub body: Value,
    pub spelling: Spelling,
    pub manager: Option<Str>,
    pub subresource: Option<Subresource>,
    pub field_validation: Option<FieldValidation>,
    pub force: bool,
    /// The value of kubectl's `--namespace`.
    pub namespace_flag: Option<Str>,
}

impl Submission {
    pub fn new(address: Address, body: Value) -> Submission {
        let spelling = Spelling::default();
        Submission {
            address,
            body,
            spelling,
            manager: None,
            subresource: None,
            field_validation: None,
            force: false,
            namespace_flag: None,
        }
    }

    /// The request that sends it as it is, with a client's defaults.
    pub fn write(&self, verb: Verb, manager: &str, field_validation: FieldValidation) -> Write {
        Write {
            verb,
            body: self.body.clone(),
            spelling: self.spelling.clone(),
            manager: self.manager.clone().unwrap_or_else(|| manager.into()),
            subresource: self.subresource,
            field_validation: self.field_validation.clone().unwrap_or(field_validation),
            force: self.force,
        }
    }
}

/// How a body gets into the stored object, which decides what happens to the fields that it leaves
/// out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    ServerSideApply,
    /// The client works out a patch from the body and the one before it, or creates the object.
    ClientSideApply,
    Create,
    Update,
    /// The body is the patch.
    Patch(PatchType),
}

impl From<Verb> for Manner {
    fn from(verb: Verb) -> Manner {
        match verb {
            Verb::Apply => Manner::ServerSideApply,
            Verb::Create => Manner::Create,
            Verb::Update => Manner::Update,
            Verb::Patch(patch_type) => Manner::Patch(patch_type),
        }
    }
}

impl Manner {
    pub fn is_server_side_apply(self) -> bool {
        self == Manner::ServerSideApply
    }

    pub fn is_patch(self) -> bool {
        matches!(self, Manner::Patch(_))
    }
}

/// Why a client did not get its object written.
#[derive(Clone, Debug)]
pub(crate) enum Failure {
    Server(Refusal),
    Kubectl(KubectlError),
    Helm(HelmError),
    ArgoCd(ArgoCdError),
    Flux(FluxError),
    /// Discovery has no endpoint for the object.
    Unserved(Unserved),
    /// A deploy tool that was run again for one object did something else than write to it.
    NotWritten,
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        Failure::Server(refusal)
    }
}

impl From<KubectlError> for Failure {
    fn from(error: KubectlError) -> Failure {
        Failure::Kubectl(error)
    }
}

impl From<HelmError> for Failure {
    fn from(error: HelmError) -> Failure {
        Failure::Helm(error)
    }
}

impl Failure {
    /// A client's own failure has no status, and is given as a 400.
    pub fn to_status(&self) -> Status {
        match self {
            Failure::Server(refusal) => refusal.to_status(),
            Failure::Kubectl(error) => Status::new(400, "BadRequest", error.to_string()),
            Failure::Helm(error) => Status::new(400, "BadRequest", error.to_string()),
            Failure::ArgoCd(error) => Status::new(400, "BadRequest", error.to_string()),
            Failure::Flux(error) => Status::new(400, "BadRequest", error.to_string()),
            Failure::Unserved(_) => Status::new(
                404,
                "NotFound",
                "the server could not find the requested resource".into(),
            ),
            Failure::NotWritten => {
                Status::new(400, "BadRequest", "the object is not written".into())
            }
        }
    }
}

/// What a client did about one object. It may have sent several requests: the result is the object
/// after the last, and the rest is of the one that decided the object's values.
#[derive(Clone, Debug)]
pub(crate) struct Delivery {
    pub manner: Manner,
    pub manager: Str,
    pub is_forced: bool,
    pub result: Result<Value, Failure>,
    pub effect: WriteEffect,
    pub warnings: Vec<Warning>,
    pub caveats: Vec<Caveat>,
    pub client_caveats: Vec<ClientCaveat>,
    pub trace: Trace,
    pub handover: Handover,
    /// What a deploy tool has made of the manifest by its settings, where those can change values.
    pub config: Option<Value>,
}

impl Delivery {
    /// A delivery by one request.
    pub fn of(
        write: &Write,
        Answer {
            result,
            effect,
            warnings,
            caveats,
            trace,
        }: Answer,
    ) -> Delivery {
        Delivery {
            manner: write.verb.into(),
            manager: write.manager.clone(),
            is_forced: write.force,
            result: result.map_err(Failure::Server),
            effect,
            warnings,
            caveats,
            client_caveats: Vec::new(),
            trace,
            handover: Handover::default(),
            config: None,
        }
    }

    /// The client finds nothing to change, and so does not send `write`.
    pub fn needless(write: &Write, live: Value) -> Delivery {
        Delivery::of(write, Answer::plain(Ok(live), WriteEffect::Unchanged))
    }

    /// The client gives up before it has sent `write`.
    pub fn failed(write: &Write, failure: Failure) -> Delivery {
        Delivery {
            result: Err(failure),
            effect: WriteEffect::Refused,
            ..Delivery::needless(write, Value::Null)
        }
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.result {
            Err(Failure::Server(refusal)) => Some(refusal),
            _ => None,
        }
    }

    /// Takes in a further request. One that is refused leaves the delivery as it was.
    pub fn follow(&mut self, answer: Answer) -> Result<Trace, Refusal> {
        self.result = Ok(answer.result?);
        if self.effect == WriteEffect::Unchanged || answer.effect == WriteEffect::Deleted {
            self.effect = answer.effect;
        }
        Ok(answer.trace)
    }
}
