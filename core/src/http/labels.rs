//! Label selectors, in the syntax of a URL.

use std::collections::{BTreeSet, VecDeque};

use crate::kinds::names::{label_value, qualified_name};
use crate::release::Release;
use crate::value::{Quoted, Value};

const SYMBOLS: [&str; 9] = ["!=", "==", "!", "=", "<", ">", "(", ")", ","];

enum Test {
    Exists,
    In(BTreeSet<String>),
    Above(i64),
    Below(i64),
}

struct Requirement {
    key: String,
    test: Test,
    is_negated: bool,
}

#[derive(Default)]
pub(super) struct LabelSelector(Vec<Requirement>);

impl LabelSelector {
    /// The error is in the server's words.
    pub fn parse(text: &str, release: Release) -> Result<LabelSelector, String> {
        let (mut tokens, mut all) = (Tokens::of(text), Vec::new());
        let starts = |token: &str| token == "!" || is_word(token);
        match tokens.peek() {
            "" => return Ok(LabelSelector::default()),
            first if !starts(first) => {
                return Err(expected(first, "!, identifier, or 'end of string'"));
            }
            _ => {}
        }
        loop {
            let requirement = tokens.requirement(release);
            all.push(requirement.map_err(|why| format!("unable to parse requirement: {why}"))?);
            match tokens.take() {
                "" => return Ok(LabelSelector(all)),
                "," if starts(tokens.peek()) => {}
                "," => return Err(expected(tokens.peek(), "identifier after ','")),
                other => return Err(expected(other, "',' or 'end of string'")),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, object: &Value) -> bool {
        self.0.iter().all(|requirement| {
            let label = object["metadata"]["labels"][requirement.key.as_str()].as_str();
            let holds = label.is_some_and(|label| match &requirement.test {
                Test::Exists => true,
                Test::In(values) => values.contains(label),
                Test::Above(bound) => label.parse().is_ok_and(|number: i64| number > *bound),
                Test::Below(bound) => label.parse().is_ok_and(|number: i64| number < *bound),
            });
            holds != requirement.is_negated
        })
    }
}

fn is_word(token: &str) -> bool {
    !token.is_empty() && !SYMBOLS.contains(&token)
}

fn expected(found: &str, wanted: &str) -> String {
    format!("found '{found}', expected: {wanted}")
}

/// After the last token come empty ones.
struct Tokens<'a>(VecDeque<&'a str>);

impl<'a> Tokens<'a> {
    fn of(text: &'a str) -> Tokens<'a> {
        let mut tokens = VecDeque::new();
        for mut rest in text.split([' ', '\t', '\r', '\n']) {
            while !rest.is_empty() {
                let length = match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
                    Some(symbol) => symbol.len(),
                    None => rest
                        .find(['!', '=', '<', '>', '(', ')', ','])
                        .unwrap_or(rest.len()),
                };
                tokens.push_back(&rest[..length]);
                rest = &rest[length..];
            }
        }
        Tokens(tokens)
    }

    fn peek(&self) -> &'a str {
        self.0.front().copied().unwrap_or_default()
    }

    fn take(&mut self) -> &'a str {
        self.0.pop_front().unwrap_or_default()
    }

    fn requirement(&mut self, release: Release) -> Result<Requirement, String> {
        let is_absent = self.peek() == "!" && self.take() == "!";
        let key = self.take();
        if !is_word(key) {
            return Err(expected(key, "identifier"));
        }
        let invalid = |field: &str, value: &str, faults: Vec<String>| match faults.is_empty() {
            true => Ok(()),
            false => Err(format!(
                "{field}: Invalid value: {}: {}",
                Quoted(value),
                faults.join("; ")
            )),
        };
        invalid("<nil>", key, qualified_name(key, release))?;
        let requirement = |test, is_negated| Requirement {
            key: key.into(),
            test,
            is_negated,
        };
        if is_absent || matches!(self.peek(), "" | ",") {
            return Ok(requirement(Test::Exists, is_absent));
        }
        let operator = self.take();
        let values = match (operator, self.peek()) {
            ("in" | "notin", _) => self.set()?,
            ("=" | "==" | "!=" | "<" | ">", "" | ",") => BTreeSet::from([String::new()]),
            ("=" | "==" | "!=" | "<" | ">", value) if is_word(value) => {
                BTreeSet::from([self.take().into()])
            }
            ("=" | "==" | "!=" | "<" | ">", other) => return Err(expected(other, "identifier")),
            _ => return Err(expected(operator, "in, notin, =, ==, !=, gt, lt")),
        };
        for (index, value) in values.iter().enumerate() {
            invalid(
                &format!("values[{index}][{key}]"),
                value,
                label_value(value, release),
            )?;
        }
        let first = values.first().map_or("", String::as_str);
        let test = match (operator, first.parse()) {
            (">", Ok(bound)) => Test::Above(bound),
            ("<", Ok(bound)) => Test::Below(bound),
            (">" | "<", Err(_)) => {
                let why = "for 'Gt', 'Lt' operators, the value must be an integer";
                return Err(format!(
                    "values[0]: Invalid value: {}: {why}",
                    Quoted(first)
                ));
            }
            _ => Test::In(values),
        };
        Ok(requirement(test, matches!(operator, "!=" | "notin")))
    }

    /// A place between the brackets and commas that has no word stands for the empty value.
    fn set(&mut self) -> Result<BTreeSet<String>, String> {
        match (self.take(), self.peek()) {
            ("(", first) if is_word(first) || matches!(first, "," | ")") => {}
            ("(", other) => return Err(expected(other, "',', ')' or identifier")),
            (other, _) => return Err(format!("found '{other}' expected: '('")),
        }
        let mut values = BTreeSet::new();
        loop {
            let value = if is_word(self.peek()) {
                self.take()
            } else {
                ""
            };
            values.insert(value.to_owned());
            match self.take() {
                ")" => return Ok(values),
                "," => {}
                other if value.is_empty() => return Err(expected(other, "',', or identifier")),
                other => return Err(expected(other, "',' or ')'")),
            }
        }
    }
}

/// A `LabelSelector` or a plain map of labels, in the syntax of a URL.
pub(super) fn selector_text(selector: &Value) -> String {
    let (mut terms, mut keys) = (Vec::new(), Vec::new());
    let mut add = |key: &str, term: String| {
        let at = keys.partition_point(|other: &String| other.as_str() <= key);
        keys.insert(at, key.to_owned());
        terms.insert(at, term);
    };
    for (key, value) in selector
        .entries()
        .iter()
        .chain(selector["matchLabels"].entries())
    {
        if let Some(value) = value.as_str() {
            add(key, format!("{key}={value}"));
        }
    }
    for expression in selector["matchExpressions"].items() {
        let key = expression["key"].text();
        let values: BTreeSet<String> = expression["values"]
            .items()
            .iter()
            .map(|one| one.text().into())
            .collect();
        let values = Vec::from_iter(values).join(",");
        add(
            key,
            match expression["operator"].text() {
                "In" => format!("{key} in ({values})"),
                "NotIn" => format!("{key} notin ({values})"),
                "Exists" => key.into(),
                _ => format!("!{key}"),
            },
        );
    }
    terms.join(",")
}
