//! One API request against one stored object, with subresources and preconditions. It knows nothing
//! of clients.
//!
//! A write has two halves. `handler` turns the request into the object that the writer wants, with
//! its managedFields. `store` checks preconditions, lets the kind have its say and stores the
//! result. `scale` stands between the two.

mod caveat;
mod claim;
mod delete;
mod handler;
mod options;
mod refusal;
mod scale;
mod status;
mod store;
mod warning;
mod write;

pub(crate) use caveat::Caveat;
pub(crate) use claim::{Claim, Denial};
pub(crate) use delete::delete;
pub use options::{FieldValidation, Subresource};
pub(crate) use options::{PatchType, Verb};
pub(crate) use refusal::{BadRequest, Refusal, Strictness, Target};
#[cfg(feature = "http")]
pub(crate) use scale::shown_scale;
pub use status::{Cause, Status, StatusDetails};
#[cfg(feature = "http")]
pub(crate) use store::{generated_name, uid_from};
pub(crate) use warning::Warning;
pub use write::WriteEffect;
pub(crate) use write::{Answer, Context, Spelling, StaleCache, Trace, Write};

use crate::kinds::Kind;
use crate::schema::Origin;
use crate::value::Value;

/// `live` is the object as the server reads it from storage: see
/// [`Codec::stored`](crate::kinds::Codec::stored).
pub(crate) fn write(context: &Context, live: Option<&Value>, write: &Write) -> Answer {
    let mut answer = attempt(context, live, write);
    let Some(cache) = context.cache.filter(|_| write.verb != Verb::Create) else {
        return answer;
    };
    let first = attempt(context, Some(&cache.object), write);
    let misleads = first.result.is_err() && answer.result.is_ok();
    if first.result.is_err() && !cache.retries {
        answer = first;
    }
    answer
        .caveats
        .extend(misleads.then_some(Caveat::LaggingCache {
            retried: cache.retries,
        }));
    answer
}

fn attempt(context: &Context, live: Option<&Value>, write: &Write) -> Answer {
    let mut exchange = Exchange {
        context,
        write,
        warnings: Vec::new(),
        caveats: Vec::new(),
        trace: Trace::default(),
        is_as_stored: false,
    };
    let stored = exchange.run(context.kind, live);
    let Exchange {
        warnings,
        mut caveats,
        trace,
        ..
    } = exchange;
    let effect = stored
        .as_ref()
        .map_or(WriteEffect::Refused, |(_, effect)| *effect);
    let result = stored.map(|(object, _)| object);
    // A refused write erases nothing.
    caveats.retain(|caveat| {
        result.is_ok()
            || !matches!(
                caveat,
                Caveat::ManagedFieldsErased(_) | Caveat::UpdateNotTracked(_)
            )
    });
    caveats.extend((effect == WriteEffect::Deleted).then_some(Caveat::Deleted));
    caveats.extend(needs_crd(context.kind, live, write, &result).then_some(Caveat::CrdNeeded));
    Answer {
        result,
        effect,
        warnings,
        caveats,
        trace,
    }
}

/// Whether the answer may turn on what a CRD says and its published schema does not.
fn needs_crd(
    kind: &Kind,
    live: Option<&Value>,
    write: &Write,
    result: &Result<Value, Refusal>,
) -> bool {
    let owners = live.map_or(&[][..], |live| live["metadata"]["managedFields"].items());
    kind.resource().origin == Origin::OpenApiV3
        && kind.version().structural.is_some()
        && (kind.resource().versions.len() > 1
            || owners
                .iter()
                .any(|owner| owner["apiVersion"].text() != kind.api_version.as_str())
            || write.subresource == Some(Subresource::Scale)
            || matches!(result, Err(Refusal::Invalid(..))))
}

/// A write in progress.
struct Exchange<'a> {
    context: &'a Context<'a>,
    write: &'a Write,
    warnings: Vec<Warning>,
    caveats: Vec<Caveat>,
    trace: Trace,
    /// An apply changed no value, so the server goes on with the object that it read from storage.
    is_as_stored: bool,
}

impl Exchange<'_> {
    fn run(&mut self, kind: &Kind, live: Option<&Value>) -> Result<(Value, WriteEffect), Refusal> {
        let write = self.write;
        if kind.absence.is_some() {
            return Err(Refusal::NotFound(Target::default()));
        }
        let deprecation = kind.release.deprecation(&kind.api_version, &kind.name);
        let own = kind
            .version()
            .deprecation
            .clone()
            .filter(|text| !text.is_empty());
        let deprecation = deprecation.map(Into::into).or(own);
        self.warnings.extend(deprecation.map(Warning::Deprecated));
        let served = match write.subresource {
            None => true,
            Some(_) if write.verb == Verb::Create => false,
            Some(Subresource::Status) => kind.has_status,
            Some(Subresource::Scale) => kind.version().scale.is_some() || live.is_none(),
        };
        if let Some(subresource) = write.subresource.filter(|_| !served) {
            let is_named = !kind.is_builtin() && write.verb != Verb::Create;
            let target = is_named.then(|| Target::resource(kind, live.unwrap_or(&write.body)));
            return Err(Refusal::NoSuchSubresource(subresource, target));
        }
        options::validate(write, kind)?;
        let creates = match write.verb {
            Verb::Create | Verb::Apply => true,
            Verb::Update => kind.strategy().allows_create_on_update(),
            Verb::Patch(_) => false,
        };
        match live {
            Some(live) if write.verb != Verb::Create => {
                let wanted = match (write.subresource, &kind.version().scale) {
                    (Some(Subresource::Scale), Some(paths)) => self.scale(kind, live, paths)?,
                    _ => self.wanted(kind, Some(live))?,
                };
                self.update(kind, wanted, live)
            }
            _ if creates && write.subresource.is_none() => {
                let wanted = self.wanted(kind, None)?;
                Ok((self.create(kind, wanted, live)?, WriteEffect::Created))
            }
            _ => {
                if write.verb == Verb::Update && write.subresource != Some(Subresource::Scale) {
                    let mut object = self.decode(kind, None, &write.body)?;
                    self.drop_repeated_owners(&mut object);
                }
                Err(Refusal::NotFound(Target::resource(kind, &write.body)))
            }
        }
    }
}
