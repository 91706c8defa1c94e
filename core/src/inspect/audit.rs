//! From a finding of an audit back to its object, and to the text that holds many.

use crate::audit::AuditFinding;
use crate::cluster::ObjectKey;
use crate::explain::Finding;
use crate::manifests::{Input, InputName, Manifest};
use crate::text::Span;

impl AuditFinding {
    /// The live object that it is about. `None` if it is about the whole dump, or about a new CRD.
    pub fn key(&self) -> Option<ObjectKey> {
        let object = self.object.as_ref();
        object
            .filter(|object| object.name == InputName::Live)
            .map(Manifest::key)
    }

    /// The finding, with its place in the whole text.
    pub fn placed(&self) -> Finding {
        let mut finding = self.finding.clone();
        if let Some((_, span)) = &mut finding.spot {
            *span = span.and_then(|span| {
                let origin = self.object.as_ref()?.origin.as_ref()?;
                let (start, end) = origin.in_file(span.start).zip(origin.in_file(span.end))?;
                Some(Span { start, end })
            });
        }
        finding
    }

    /// The whole dump, with the object as a fix's `live` has it.
    pub fn dump_with(&self, repaired: &Input) -> Option<Input> {
        let Input::Value(repaired) = repaired else {
            return None;
        };
        self.object.as_ref()?.origin.as_ref()?.file_with(repaired)
    }
}
