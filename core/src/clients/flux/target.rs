//! The `target` of a rule in `spec.ignore`: which objects the rule is for.

use crate::cluster::ObjectKey;
use crate::schema::Pattern;
use crate::value::Value;

pub(super) struct Target {
    /// For the group, the version, the kind, the namespace and the name.
    patterns: [Option<Pattern>; 5],
    selectors: [(&'static str, Vec<Requirement>); 2],
}

/// One part of a label selector. Without values, it asks whether the key is there.
struct Requirement {
    key: String,
    values: Option<Vec<String>>,
    is_negated: bool,
}

impl Target {
    /// `None` if a pattern or a selector is beyond this engine.
    pub fn read(target: &Value) -> Option<Target> {
        let pattern = |member| match target[member].text() {
            "" => None,
            text => Some(Pattern::new(format!("^(?:{text})$").into())),
        };
        let patterns = ["group", "version", "kind", "namespace", "name"].map(pattern);
        let labels = requirements(target["labelSelector"].text())?;
        let annotations = requirements(target["annotationSelector"].text())?;
        let is_readable = patterns
            .iter()
            .flatten()
            .all(|pattern| pattern.matches("").is_some());
        is_readable.then_some(Target {
            patterns,
            selectors: [("labels", labels), ("annotations", annotations)],
        })
    }

    pub fn selects(&self, object: &Value) -> bool {
        let key = ObjectKey::of(object);
        let version = object["apiVersion"]
            .text()
            .rsplit('/')
            .next()
            .unwrap_or_default();
        let parts = [
            key.group.as_str(),
            version,
            &key.kind,
            &key.namespace,
            &key.name,
        ];
        let fits = |(pattern, part): (&Option<Pattern>, &str)| {
            pattern
                .as_ref()
                .is_none_or(|pattern| pattern.matches(part) == Some(true))
        };
        let holds = |(place, all): &(&str, Vec<Requirement>)| {
            all.iter().all(|one| one.holds(&object["metadata"][place]))
        };
        self.patterns.iter().zip(parts).all(fits) && self.selectors.iter().all(holds)
    }
}

fn requirements(selector: &str) -> Option<Vec<Requirement>> {
    let mut is_in_set = false;
    let is_separator = |symbol| {
        is_in_set = symbol == '(' || is_in_set && symbol != ')';
        symbol == ',' && !is_in_set
    };
    selector
        .split(is_separator)
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .map(Requirement::read)
        .collect()
}

impl Requirement {
    fn read(text: &str) -> Option<Requirement> {
        if let Some(key) = text.strip_prefix('!') {
            return Some(Requirement {
                key: key.trim().into(),
                values: None,
                is_negated: true,
            });
        }
        let is_in_key = |symbol: char| symbol.is_alphanumeric() || "-_./".contains(symbol);
        let rest = text.trim_start_matches(is_in_key);
        let key = text.strip_suffix(rest)?.into();
        if rest.is_empty() {
            return Some(Requirement {
                key,
                values: None,
                is_negated: false,
            });
        }
        let operators = [
            ("!=", true),
            ("==", false),
            ("=", false),
            ("notin", true),
            ("in", false),
        ];
        let operand =
            |(operator, is_negated)| Some((rest.trim_start().strip_prefix(operator)?, is_negated));
        let (operand, is_negated) = operators.into_iter().find_map::<(&str, bool), _>(operand)?;
        let values = operand
            .trim()
            .trim_matches(['(', ')'])
            .split(',')
            .map(|value| value.trim().into());
        Some(Requirement {
            key,
            values: Some(values.collect()),
            is_negated,
        })
    }

    fn holds(&self, entries: &Value) -> bool {
        let is_wanted = |value: &Value| {
            self.values
                .as_ref()
                .is_none_or(|all| all.iter().any(|one| one == value.text()))
        };
        entries.get(&self.key).is_some_and(is_wanted) != self.is_negated
    }
}
