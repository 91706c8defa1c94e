//! Room on a schema's node for what a later layer makes of it.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Debug, Default)]
pub(crate) struct Cache(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Cache {
    pub fn find_or_add<T: Any + Send + Sync>(
        &self,
        fits: impl Fn(&T) -> bool,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut known = entries
            .iter()
            .filter_map(|entry| entry.clone().downcast().ok());
        known.find(|entry: &Arc<T>| fits(entry)).unwrap_or_else(|| {
            let entry = Arc::new(make());
            entries.push(entry.clone());
            entry
        })
    }
}
