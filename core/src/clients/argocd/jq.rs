//! The `jqPathExpressions` that are a plain path, with `[]` and `select(.key == "value")` on the
//! way.

use crate::text::parse_json;
use crate::value::{Str, Value};

pub(super) struct Query(Vec<Filter>);

enum Filter {
    /// With whether it ends in `?`, which passes over a value of the wrong type.
    Step(Step, bool),
    Select {
        keys: Vec<Str>,
        value: Value,
        is_equal: bool,
    },
}

enum Step {
    Key(Str),
    Index(usize),
    Each,
}

/// jq stops on a value of the wrong type, and Argo CD then passes over the whole expression.
struct WrongType;

/// A query is walked by recursion, so a longer one is not read.
const MAX_FILTERS: usize = 100;

impl Query {
    /// `None` for any other form.
    pub fn parse(text: &str) -> Option<Query> {
        let mut parser = Parser(text);
        let mut filters = Vec::new();
        loop {
            if parser.take("select") {
                filters.push(parser.selection()?);
            } else if !parser.0.trim_start().starts_with('.') {
                return None;
            }
            while let Some(step) = parser.step()? {
                filters.push(Filter::Step(step, parser.take("?")));
            }
            if !parser.take("|") {
                let is_whole = parser.0.trim().is_empty() && filters.len() <= MAX_FILTERS;
                return is_whole.then_some(Query(filters));
            }
        }
    }

    /// As `del(query)`.
    pub fn remove_from(&self, object: &mut Value) {
        if let Ok(Some(rest)) = without(object, &self.0) {
            *object = rest;
        }
    }
}

/// What is left of a value: `None` if it is itself removed.
fn without(value: &Value, filters: &[Filter]) -> Result<Option<Value>, WrongType> {
    let Some((filter, rest)) = filters.split_first() else {
        return Ok(None);
    };
    let untouched = Ok(Some(value.clone()));
    let (step, is_optional) = match filter {
        Filter::Step(step, is_optional) => (step, *is_optional),
        Filter::Select {
            keys,
            value: wanted,
            is_equal,
        } => {
            let found = keys.iter().try_fold(value, |value, key| match value {
                Value::Map(_) | Value::Null => Ok(&value[key.as_str()]),
                _ => Err(WrongType),
            })?;
            return if (found == wanted) == *is_equal {
                without(value, rest)
            } else {
                untouched
            };
        }
    };
    let inner = |value: &Value, is_chosen: bool| {
        if is_chosen {
            without(value, rest)
        } else {
            Ok(Some(value.clone()))
        }
    };
    // What is missing reads as null, on which a later filter can still fail.
    let is_missing = match step {
        Step::Key(key) => value.is_null() || value.as_map().is_some() && value.get(key).is_none(),
        Step::Index(index) => {
            value.is_null() || value.as_list().is_some_and(|items| items.len() <= *index)
        }
        Step::Each => false,
    };
    match (step, value) {
        _ if is_missing => without(&Value::Null, rest).and(untouched),
        (Step::Key(_) | Step::Each, Value::Map(_)) => {
            let mut members = Vec::new();
            for (name, member) in value.entries() {
                let is_chosen = !matches!(step, Step::Key(key) if key != name);
                members.extend(inner(member, is_chosen)?.map(|member| (name.clone(), member)));
            }
            Ok(Some(Value::Map(members.into_iter().collect())))
        }
        (Step::Index(_) | Step::Each, Value::List(list)) => {
            let mut items = Vec::new();
            for (position, item) in list.iter().enumerate() {
                items.extend(inner(
                    item,
                    !matches!(step, Step::Index(index) if *index != position),
                )?);
            }
            Ok(Some(Value::list(items)))
        }
        _ if is_optional => untouched,
        _ => Err(WrongType),
    }
}

/// The text that is still to be read.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn take(&mut self, token: &str) -> bool {
        let rest = self.0.trim_start().strip_prefix(token);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn take_while(&mut self, test: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.0.trim_start_matches(test);
        let taken = self.0.strip_suffix(rest).unwrap_or_default();
        self.0 = rest;
        taken
    }

    /// A string without escapes, a number, a boolean or null.
    fn literal(&mut self) -> Option<Value> {
        if self.take("\"") {
            let text = self.take_while(|symbol| symbol != '"' && symbol != '\\');
            return self.take("\"").then(|| text.into());
        }
        self.0 = self.0.trim_start();
        parse_json(self.take_while(|symbol| symbol.is_ascii_alphanumeric() || symbol == '-')).ok()
    }

    /// The outer `None` is an error, and the inner one the end of the path.
    fn step(&mut self) -> Option<Option<Step>> {
        let has_dot = self.take(".");
        if self.take("[") {
            if self.take("]") {
                return Some(Some(Step::Each));
            }
            let step = match self.literal()? {
                Value::String(key) => Step::Key(key),
                index => Step::Index(index.as_i64()?.try_into().ok()?),
            };
            return self.take("]").then_some(Some(step));
        }
        if !has_dot {
            return Some(None);
        }
        let key = match self.take_while(|symbol| symbol.is_ascii_alphanumeric() || symbol == '_') {
            "" if self.0.starts_with('"') => self.literal()?.text().into(),
            "" => return None,
            name => name.into(),
        };
        Some(Some(Step::Key(key)))
    }

    fn selection(&mut self) -> Option<Filter> {
        self.take("(").then_some(())?;
        let mut keys = Vec::new();
        while let Some(step) = self.step()? {
            let Step::Key(key) = step else { return None };
            keys.push(key);
        }
        let is_equal = self.take("==");
        if keys.is_empty() || !is_equal && !self.take("!=") {
            return None;
        }
        let value = self.literal()?;
        self.take(")").then_some(Filter::Select {
            keys,
            value,
            is_equal,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OBJECT: &str = r#"{"a":[{"k":"x","v":1},{"k":"y","v":2}],"b":{"c.d":1}}"#;

    #[test]
    fn removes_what_jq_deletes() {
        let cases = [
            (".a", r#"{"b":{"c.d":1}}"#),
            (
                r#".b["c.d"]"#,
                r#"{"a":[{"k":"x","v":1},{"k":"y","v":2}],"b":{}}"#,
            ),
            (
                r#".b."c.d""#,
                r#"{"a":[{"k":"x","v":1},{"k":"y","v":2}],"b":{}}"#,
            ),
            (".a[1]", r#"{"a":[{"k":"x","v":1}],"b":{"c.d":1}}"#),
            (
                r#".a[] | select(.k == "x")"#,
                r#"{"a":[{"k":"y","v":2}],"b":{"c.d":1}}"#,
            ),
            (
                r#".a[]? | select(.k != "x").v"#,
                r#"{"a":[{"k":"x","v":1},{"k":"y"}],"b":{"c.d":1}}"#,
            ),
            (".a[].missing[]", OBJECT),
            (".a.k", OBJECT),
        ];
        for (query, rest) in cases {
            let mut object = parse_json(OBJECT).unwrap();
            Query::parse(query).unwrap().remove_from(&mut object);
            assert_eq!(object, parse_json(rest).unwrap(), "{query}");
        }
    }

    #[test]
    fn reads_no_other_form() {
        for query in [
            "",
            "a",
            "..",
            ".a, .b",
            ".a[-1]",
            ".a-b",
            r#".a[] | select(.k | test("x"))"#,
            ".a |",
        ] {
            assert!(Query::parse(query).is_none(), "{query}");
        }
    }
}
