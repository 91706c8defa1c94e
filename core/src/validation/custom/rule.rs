//! One entry of `x-kubernetes-validations`, compiled.

use crate::cel::{Declared, Environment, Program, Rejection, Signature};
use crate::schema::{Additional, Structural};
use crate::value::{Location, Value};

pub(in crate::validation) type Compiled = Result<Program, Rejection>;

pub(in crate::validation) fn compile(
    rule: &Value,
    is_message: bool,
    subject: Declared,
    environment: Environment,
) -> Compiled {
    let signature = Signature {
        subject,
        is_old_optional: rule["optionalOldSelf"].is_true(),
        is_message,
    };
    let source = rule[if is_message {
        "messageExpression"
    } else {
        "rule"
    }]
    .text();
    Program::compile(source, signature, environment)
}

/// The server's words for a rejection, unless it is only this engine's.
pub(in crate::validation) fn complaint(rejection: &Rejection, is_message: bool) -> Option<String> {
    Some(match (rejection, is_message) {
        (Rejection::Unknown, _) => return None,
        (Rejection::Compilation(issues), false) => format!("compilation failed: {issues}"),
        (Rejection::Compilation(issues), true) => {
            format!("messageExpression compilation failed: {issues}")
        }
        (Rejection::WrongResult, false) => "cel expression must evaluate to a bool".into(),
        (Rejection::WrongResult, true) => "messageExpression must evaluate to a string".into(),
        (Rejection::Instantiation { fault, .. }, _) => {
            let subject = if is_message {
                "messageExpression"
            } else {
                "program"
            };
            format!("{subject} instantiation failed: {fault}")
        }
    })
}

/// Where a `fieldPath` such as `.a['b.c']` leads from a node, and how the server then writes it.
pub(in crate::validation) fn follow(
    mut path: &str,
    mut schema: &Structural,
) -> Option<(Location, String)> {
    let (mut location, mut name) = (Location::default(), String::new());
    while !path.is_empty() {
        let key = next_key(&mut path)?;
        if !schema.properties.is_empty() {
            schema = schema.property(key.as_str())?;
            name += &format!("{}{key}", if name.is_empty() { "" } else { "." });
        } else {
            match &schema.additional {
                Additional::Schema(values) => schema = values,
                Additional::Allowed(_) if path.is_empty() => {}
                _ => return None,
            }
            name += &format!("[{key}]");
        }
        location = location.key(&key);
    }
    Some((location, name))
}

fn next_key(path: &mut &str) -> Option<String> {
    if let Some(rest) = path.strip_prefix('.') {
        let (key, tail) = rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len()));
        *path = tail;
        return (!key.is_empty()).then(|| key.into());
    }
    let (mut characters, mut key) = (path.strip_prefix("['")?.chars(), String::new());
    loop {
        key.push(match characters.next()? {
            '\'' => break,
            '\\' => match characters.next()? {
                same @ ('\'' | '\\') => same,
                letter => char::from(7 + "abtnvfr".find(letter)? as u8),
            },
            other => other,
        });
    }
    *path = characters.as_str().strip_prefix(']')?;
    Some(key)
}
