//! Parsed schemas, most recently used last.
//!
//! JavaScript cannot be relied on to free them, because finalizers do not run inside a synchronous loop. So the cache
//! is bounded, and a `Schema` object keeps its source in order to be loaded again.

use std::cell::RefCell;

use fieldlens::{InputName, Schema};

use crate::{options, reply::Failure};

const MAX_SCHEMAS: usize = 32;
const MAX_SOURCE_BYTES: usize = 16 << 20;

struct Cached {
    id: u64,
    source_bytes: usize,
    schema: Schema,
}

thread_local! {
    static CACHE: RefCell<Vec<Cached>> = const { RefCell::new(Vec::new()) };
}

pub fn load(id: u64, sources: Vec<String>, forms: &str) -> Result<(), Failure> {
    let source_bytes = sources.iter().map(String::len).sum();
    let inputs = sources
        .into_iter()
        .zip(forms.chars())
        .map(|(text, form)| options::input(&text, form == 'j', InputName::Schema));
    let schema = Schema::load(inputs.collect::<Result<Vec<_>, _>>()?)?;
    CACHE.with_borrow_mut(|cache| {
        cache.push(Cached { id, source_bytes, schema });
        let bytes = |cache: &[Cached]| cache.iter().map(|cached| cached.source_bytes).sum::<usize>();
        while cache.len() > MAX_SCHEMAS || cache.len() > 1 && bytes(cache) > MAX_SOURCE_BYTES {
            cache.remove(0);
        }
    });
    Ok(())
}

pub fn get(id: u64) -> Result<Schema, Failure> {
    CACHE.with_borrow_mut(|cache| {
        let index = cache.iter().rposition(|cached| cached.id == id).ok_or(Failure::Evicted(id))?;
        let schema = cache[index].schema.clone();
        cache[index..].rotate_left(1);
        Ok(schema)
    })
}
