//! Fixes that edit the body.

use super::case::Case;
use super::finding::Fix;
use crate::manifests::{Input, InputName};
use crate::request::Amendment;
use crate::text::TextEdit;
use crate::value::{Location, Step};

impl Case<'_> {
    pub fn edit_body(&self, title: impl Into<String>, edits: &[TextEdit]) -> Option<Fix> {
        let edited: Option<Input> = Some(self.can_try().then(|| self.edited(self.body(), edits))??);
        let amendment = match self.body().name {
            InputName::Object => Amendment {
                object: edited,
                ..Amendment::default()
            },
            InputName::Patch => Amendment {
                patch: edited,
                ..Amendment::default()
            },
            _ => Amendment {
                config: edited,
                ..Amendment::default()
            },
        };
        Some(Fix::new(title, amendment))
    }

    /// The fix that takes a refused value out of the body.
    pub fn leave_out(&self, location: &[Step]) -> Option<Fix> {
        let title = format!("Leave it out{}", self.widening(location));
        self.edit_body(title, &[self.omission(location)])
    }

    /// Words for a fix that takes something out of a selector or a rule, where what is not there
    /// matches everything.
    pub fn widening(&self, location: &[Step]) -> &'static str {
        const NARROWING: [&str; 8] = [
            "selector",
            "nodeSelector",
            "matchLabels",
            "matchExpressions",
            "tolerations",
            "resourceNames",
            "loadBalancerSourceRanges",
            "rules",
        ];
        let narrows =
            |step: &Step| matches!(step, Step::Key(key) if NARROWING.contains(&key.as_str()));
        let is_in_policy = self.kind.name == "NetworkPolicy"
            && location.starts_with(&Location::of_keys(&["spec"]));
        match is_in_policy || location.iter().any(narrows) {
            true => " · more may then match",
            false => "",
        }
    }

    /// The edit that takes a place out of the body, with any maps that held nothing else: left as
    /// `{}`, they would still be a claim.
    pub fn omission(&self, location: &[Step]) -> TextEdit {
        let is_only_child = |length: &usize| {
            let parent = self.body().value.at(&location[..*length]);
            matches!(location[*length - 1], Step::Key(_))
                && parent.is_some_and(|parent| parent.entries().len() + parent.items().len() == 1)
        };
        let length = (1..location.len())
            .rev()
            .take_while(is_only_child)
            .last()
            .unwrap_or(location.len());
        TextEdit::Remove(Location(location[..length].to_vec()))
    }
}
