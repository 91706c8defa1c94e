//! The last few results of something costly.

use std::sync::{Mutex, PoisonError};

/// A result may be as large as a schema, and a schema may live as long as the process.
const MAX_RESULTS: usize = 12;

#[derive(Debug)]
pub(super) struct Memo<K, V>(Mutex<Vec<(K, V)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, work_out: &dyn Fn() -> V) -> V {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = known.iter().find(|(other, _)| *other == key) {
            return value.clone();
        }
        if known.len() == MAX_RESULTS {
            known.remove(0);
        }
        let value = work_out();
        known.push((key, value.clone()));
        value
    }
}
