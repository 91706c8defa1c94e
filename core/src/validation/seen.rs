//! Which names a list has had so far.

use std::collections::HashMap;

/// Most lists are this short, and for them nothing is allocated.
const FEW: usize = 12;

/// Each name with the position that it first had.
#[derive(Default)]
pub(super) struct Seen<'a> {
    few: [(&'a str, usize); FEW],
    count: usize,
    more: HashMap<&'a str, usize>,
}

impl<'a> Seen<'a> {
    pub fn position(&self, name: &str) -> Option<usize> {
        let known = self.few[..self.count].iter().find(|one| one.0 == name);
        known
            .map(|one| one.1)
            .or_else(|| self.more.get(name).copied())
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Notes the name. If it is not new, gives its first position.
    pub fn repeat(&mut self, name: &'a str, position: usize) -> Option<usize> {
        let first = self.position(name);
        match (first, self.few.get_mut(self.count)) {
            (Some(_), _) => {}
            (None, Some(slot)) => {
                *slot = (name, position);
                self.count += 1;
            }
            (None, None) => drop(self.more.insert(name, position)),
        }
        first
    }

    /// The texts that the items of a list have in one field.
    pub fn of(list: &'a crate::value::Value, key: &str) -> Seen<'a> {
        let mut seen = Seen::default();
        for (position, item) in list.items().iter().enumerate() {
            seen.repeat(item[key].text(), position);
        }
        seen
    }
}
