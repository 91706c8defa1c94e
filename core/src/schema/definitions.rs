//! Named types, which may refer to each other and to themselves before they have been read.

use super::types::{Type, TypeId, Types};
use crate::value::{Str, sort};

#[derive(Default)]
pub(super) struct Definitions {
    /// Sorted by name.
    slots: Vec<(Str, TypeId)>,
    /// A slot, the type that it is to copy, and whether the copy is atomic.
    variants: Vec<(TypeId, TypeId, bool)>,
}

impl Definitions {
    /// Gives each name a slot. One that is never filled allows anything.
    pub fn reserve<'a>(types: &mut Types, names: impl Iterator<Item = &'a str>) -> Definitions {
        let mut slots: Vec<(Str, TypeId)> = names.map(|name| (name.into(), types.add(Type::untyped(false)))).collect();
        sort(&mut slots, |a, b| a.0.cmp(&b.0));
        slots.dedup_by(|a, b| a.0 == b.0);
        Definitions { slots, variants: Vec::new() }
    }

    pub fn get(&self, name: &str) -> Option<TypeId> {
        self.slots.binary_search_by(|slot| slot.0.as_str().cmp(name)).ok().map(|index| self.slots[index].1)
    }

    /// A reference that overrides whether its target is atomic.
    pub fn variant(&mut self, types: &mut Types, original: TypeId, atomic: bool) -> TypeId {
        let slot = types.add(Type::default());
        self.variants.push((slot, original, atomic));
        slot
    }

    /// Fills the variants, once the types that they copy have been read.
    pub fn finish(&mut self, types: &mut Types) {
        for (slot, original, atomic) in self.variants.drain(..) {
            types.replace(slot, types.with_atomicity(original, atomic));
        }
    }
}
