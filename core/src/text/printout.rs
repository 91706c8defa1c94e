//! What Helm prints around the manifests of a release.

use super::position::{BOM, lines};
use crate::value::Str;

/// What the output of `helm upgrade --dry-run` or `helm template` says besides its manifests.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Printout {
    pub release: Option<Str>,
    pub namespace: Option<Str>,
    /// Whether Helm found a release to upgrade.
    pub is_upgrade: Option<bool>,
    /// Whether `--hide-secret` has put a comment in the place of a Secret.
    pub hides_secrets: bool,
}

impl Printout {
    /// Of several texts, the first that says a thing counts.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Printout {
        let mut printout = Printout::default();
        for text in texts {
            printout.hides_secrets |=
                text.contains("\n# HIDDEN: The Secret output has been suppressed");
            let header = header(text);
            let field = |name: &str| {
                header
                    .iter()
                    .find_map(|line| line.strip_prefix(name))
                    .map(str::trim_ascii)
            };
            printout.release = printout.release.or(field("NAME: ").map(Str::from));
            printout.namespace = printout.namespace.or(field("NAMESPACE: ").map(Str::from));
            printout.is_upgrade = printout.is_upgrade.or(match field("STATUS: ") {
                Some("pending-upgrade") => Some(true),
                Some("pending-install") => Some(false),
                _ => None,
            });
        }
        printout
    }
}

/// The lines before the first of Helm's sections. The values that `--debug` prints are one: they
/// may have any key.
fn header(text: &str) -> Vec<&str> {
    let mut header = Vec::new();
    for (_, line) in lines(text.trim_start_matches(BOM)) {
        match line {
            "USER-SUPPLIED VALUES:" | "HOOKS:" | "MANIFEST:" => return header,
            "---" => break,
            _ => header.push(line),
        }
    }
    Vec::new()
}

/// Each of the chart's files that Helm names in a comment, after the number of that line. It is the
/// file of all documents up to the next: Helm prints a file of `crds/` whole.
pub(crate) fn templates(text: &str) -> Vec<(usize, &str)> {
    let numbered = (1..).zip(lines(text));
    numbered
        .filter_map(|(number, (_, line))| {
            Some((number, line.strip_prefix("# Source: ")?.trim_ascii()))
        })
        .collect()
}
