//! The expressions of webhooks and admission policies. They are checked when their object is
//! written, and never run here.

use super::typing::{self, PolicyScope, PolicyVariables, Tag, Type};
use super::{Environment, Rejection, runtime, syntax};

/// The type that an expression gives. It prints as CEL names it.
pub(crate) struct Output(Type<'static>);

impl Output {
    pub fn of(
        source: &str,
        scope: PolicyScope,
        environment: Environment,
    ) -> Result<Output, Rejection> {
        let mut tree = syntax::parse(source, environment)?;
        let checked = typing::check_in_policy(source, &mut tree, scope, environment)?;
        let output = Output(checked.types[tree.root].clone());
        // The server's words for a constant that has no value are not modelled.
        match runtime::fold_constants(&mut tree) {
            Ok(_) if checked.undefined_type.is_none() => Ok(output),
            _ => Err(Rejection::Unknown),
        }
    }

    pub fn name(&self) -> String {
        match self.0.tag {
            Tag::List | Tag::Map | Tag::Optional | Tag::Type | Tag::Object => self.0.to_string(),
            tag => tag.name().into(),
        }
    }
}

impl PolicyVariables {
    /// A variable that does not compile is `dyn` to those that follow.
    pub fn add(&mut self, name: &str, output: &Result<Output, Rejection>) {
        match output {
            Ok(Output(found)) => self.declare(name, found),
            Err(Rejection::Unknown) => self.declare(name, &Type::of(Tag::Error)),
            Err(_) => self.declare(name, &Type::of(Tag::Dyn)),
        }
    }
}

/// The errors in an expression's syntax, as the server lists them.
pub(crate) fn syntax_errors(source: &str, environment: Environment) -> Option<String> {
    match syntax::parse(source, environment) {
        // With no text there is no column to count from.
        Err(Rejection::Compilation(errors)) if source.is_empty() => {
            Some(errors.replacen(":1:1:", ":1:0:", 1))
        }
        Err(Rejection::Compilation(errors)) => Some(errors),
        _ => None,
    }
}
