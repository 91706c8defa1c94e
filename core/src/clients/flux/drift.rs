//! Whether an object needs applying, and `spec.ignore`, which leaves fields as they are in the
//! cluster.

use super::MANAGER;
use super::target::Target;
use crate::clients::pointer::Pointer;
use crate::ownership::{Managers, Operation};
use crate::schema::TypeRef;
use crate::typed::path_of;
use crate::value::Value;

pub(super) struct IgnoreRule {
    pub target: Target,
    pub paths: Vec<Pointer>,
}

/// A live object beside the result of the dry run.
pub(super) struct Drift<'a> {
    live: &'a Value,
    tried: &'a Value,
    ignored: Vec<&'a Pointer>,
}

impl<'a> Drift<'a> {
    pub fn new(live: &'a Value, tried: &'a Value, rules: &'a [IgnoreRule]) -> Drift<'a> {
        let ignored = rules
            .iter()
            .filter(|rule| rule.target.selects(tried))
            .flat_map(|rule| &rule.paths);
        Drift {
            live,
            tried,
            ignored: ignored.collect(),
        }
    }

    /// The status does not count, nor of the metadata anything but labels and annotations. So a
    /// manifest that only adds a finalizer, or only gives up a field that others share, is not
    /// applied.
    pub fn exists(&self) -> bool {
        let compared = |object: &Value| {
            let mut object = object.clone();
            self.ignored
                .iter()
                .for_each(|pointer| pointer.remove_from(&mut object));
            object.remove("status");
            let metadata = object.remove("metadata").unwrap_or_default();
            (
                object,
                ["labels", "annotations"].map(|place| metadata[place].entries().to_vec()),
            )
        };
        compared(self.live) != compared(self.tried)
    }

    /// The manifest with each ignored field that would change left out, if another applier holds
    /// it, and otherwise with the live value. The error is a pointer that the manifest lacks,
    /// to which Flux cannot write that value.
    pub fn spared(&self, manifest: &Value, ty: TypeRef) -> Result<Value, &'a Pointer> {
        let changing = self
            .ignored
            .iter()
            .filter(|pointer| pointer.get(self.live) != pointer.get(self.tried));
        let (held, copied): (Vec<&Pointer>, Vec<_>) =
            changing.partition(|pointer| self.is_held(pointer, ty));
        let mut body = manifest.clone();
        held.iter()
            .for_each(|pointer| pointer.remove_from(&mut body));
        for pointer in copied {
            *pointer.get_mut(&mut body).ok_or(pointer)? =
                pointer.get(self.live).cloned().unwrap_or_default();
        }
        Ok(body)
    }

    fn is_held(&self, pointer: &Pointer, ty: TypeRef) -> bool {
        let Some(location) = pointer.locate(self.live) else {
            return false;
        };
        let (path, depth) = path_of(self.live, &location, ty);
        let managers = Managers::of(self.live).unwrap_or_default();
        let mut appliers = managers.0.iter().filter(|entry| {
            let owner = &entry.owner;
            owner.operation == Operation::Apply
                && owner.subresource.is_empty()
                && owner.manager != MANAGER
        });
        depth == location.len() && appliers.any(|entry| entry.fields.node_at(&path).is_some())
    }
}
