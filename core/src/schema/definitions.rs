//! Named types, which may refer to each other and to themselves before they have been read.

use std::collections::HashMap;

use super::types::{Type, TypeId, Types};
use crate::value::Str;

#[derive(Default)]
pub(super) struct Definitions {
    slots: HashMap<Str, TypeId>,
    /// A slot, the type that it is to copy, and whether the copy is atomic.
    variants: Vec<(TypeId, TypeId, bool)>,
}

impl Definitions {
    /// Gives each name a slot. One that is never filled allows anything.
    pub fn reserve<'a>(types: &mut Types, names: impl Iterator<Item = &'a str>) -> Definitions {
        let slots = names
            .map(|name| (name.into(), types.add(Type::untyped(false))))
            .collect();
        Definitions {
            slots,
            variants: Vec::new(),
        }
    }

    pub fn get(&self, name: &str) -> Option<TypeId> {
        self.slots.get(&Str::from(name)).copied()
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
