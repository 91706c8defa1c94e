//! The Common Expression Language, as the server has it for the rules of a CRD.
//!
//! [`Program::compile`] parses an expression, checks it against the schema of `self` and estimates
//! its cost. [`Program::run`] evaluates it on the object's own values, under the server's cost
//! limit.
//!
//! No crate does this job. `cel` and `kube-cel`, which builds on it, have no type checker, and
//! `kube-cel` only guesses at costs. `cel-core` has a checker, but no cost model and none of
//! Kubernetes' libraries. None compares sets and keyed lists as the server does, or words an error
//! as it does. `cel` brings an ANTLR runtime, and `cel-core` brings `regex` and the time zone
//! database, where the whole of this module has a twelfth of the browser engine's size to spend.

mod admission;
mod cost;
mod declared;
mod functions;
mod library;
mod runtime;
#[cfg(any(test, fuzzing))]
pub(crate) mod sample;
mod syntax;
#[cfg(test)]
mod tests;
mod typing;

pub(crate) use admission::{Output, syntax_errors};
pub(crate) use declared::{Declared, is_reserved};
pub(crate) use runtime::{Fault, Meter};
pub(crate) use typing::{PolicyScope, PolicyVariables, Read};

use crate::release::Release;
use crate::value::Value;
use runtime::Val;
use syntax::Tree;
use typing::Tag;

/// The language and the libraries that an expression may use.
#[derive(Clone, Copy)]
pub(crate) struct Environment {
    pub release: Release,
    /// An expression that is not stored yet gets the libraries of the release before, so that the
    /// cluster can be rolled back.
    pub is_new: bool,
}

impl Environment {
    fn has_library_of(self, minor: u32) -> bool {
        self.release.since(minor + u32::from(self.is_new))
    }
}

/// What an expression is for.
#[derive(Clone, Copy)]
pub(crate) struct Signature<'a> {
    /// The type of `self` and of `oldSelf`.
    pub subject: Declared<'a>,
    pub is_old_optional: bool,
    /// Whether it gives a message. If not, it gives a boolean.
    pub is_message: bool,
}

/// Why an expression is no [`Program`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rejection {
    /// Errors of syntax or types, as the server lists them.
    Compilation(String),
    WrongResult,
    /// A constant part has no value. By then the server knows whether `oldSelf` is read.
    Instantiation {
        fault: String,
        uses_old: bool,
    },
    /// The server may well accept it, and this engine cannot tell.
    Unknown,
}

#[derive(Debug)]
pub(crate) struct Program {
    tree: Tree,
    is_old_optional: bool,
    /// The most that one evaluation can cost, by the server's estimate.
    pub estimate: u64,
    /// The parts of `self` and `oldSelf` that the expression names.
    pub reads: Vec<Read>,
}

impl Program {
    pub fn compile(
        source: &str,
        signature: Signature,
        environment: Environment,
    ) -> Result<Program, Rejection> {
        let mut tree = syntax::parse(source, environment)?;
        let checked = typing::check(source, &mut tree, signature, environment)?;
        let wanted = if signature.is_message {
            Tag::String
        } else {
            Tag::Bool
        };
        if checked.types[tree.root].tag != wanted {
            return Err(Rejection::WrongResult);
        }
        let estimate = cost::estimate(&tree, &checked, signature.subject, environment.release);
        let folded = runtime::fold_constants(&mut tree);
        match checked.undefined_type.map_or(folded, Err) {
            Ok(()) => {}
            Err(Fault::Error(fault)) => {
                let (fault, uses_old) = (fault.to_string(), uses_old(&checked.reads));
                return Err(Rejection::Instantiation { fault, uses_old });
            }
            Err(_) => return Err(Rejection::Unknown),
        }
        Ok(Program {
            tree,
            // A message gets the plain `oldSelf`, even where it is declared optional.
            is_old_optional: signature.is_old_optional && !signature.is_message,
            estimate,
            reads: checked.reads,
        })
    }

    pub fn uses_old(&self) -> bool {
        uses_old(&self.reads)
    }

    /// Gives a boolean or a string, and leaves what that cost in `meter`.
    pub fn run(
        &self,
        subject: Declared,
        new: &Value,
        old: Option<&Value>,
        meter: &mut Meter,
    ) -> Result<Value, Fault> {
        let old = match old.map(|old| runtime::read(old, subject)) {
            old if self.is_old_optional => old.transpose().map(Val::optional),
            Some(old) => old,
            None => Err(Fault::new("no such attribute(s): oldSelf")),
        };
        let variables = vec![("self", runtime::read(new, subject)), ("oldSelf", old)];
        Ok(match runtime::evaluate(&self.tree, variables, meter)? {
            Val::Bool(holds) => holds.into(),
            Val::String(text) => text.into(),
            _ => Value::Null,
        })
    }
}

fn uses_old(reads: &[Read]) -> bool {
    reads.iter().any(|read| read.is_old)
}
