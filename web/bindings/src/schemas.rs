//! Parsed schemas, most recently used last.
//!
//! JavaScript cannot be relied on to free them, because finalizers do not run inside a synchronous
//! loop. So the cache is bounded, and a `Schema` object keeps its source in order to be loaded
//! again.

use std::cell::RefCell;

use fieldlens::{Input, Schema};

use crate::boundary::Failure;

const MAX_SCHEMAS: usize = 32;
const MAX_SOURCE_BYTES: usize = 16 << 20;

struct Cached {
    number: u32,
    source_bytes: usize,
    schema: Schema,
}

thread_local! {
    static CACHE: RefCell<Vec<Cached>> = const { RefCell::new(Vec::new()) };
}

pub fn load(number: u32, inputs: Vec<Input>, source_bytes: usize) -> Result<(), Failure> {
    let schema = Schema::load(inputs)?;
    CACHE.with_borrow_mut(|cache| {
        cache.push(Cached {
            number,
            source_bytes,
            schema,
        });
        let bytes = |cache: &[Cached]| {
            cache
                .iter()
                .map(|cached| cached.source_bytes)
                .sum::<usize>()
        };
        while cache.len() > MAX_SCHEMAS || cache.len() > 1 && bytes(cache) > MAX_SOURCE_BYTES {
            cache.remove(0);
        }
    });
    Ok(())
}

pub fn get(number: u32) -> Result<Schema, Failure> {
    CACHE.with_borrow_mut(|cache| {
        let index = cache
            .iter()
            .rposition(|cached| cached.number == number)
            .ok_or(Failure::Evicted(number))?;
        let schema = cache[index].schema.clone();
        cache[index..].rotate_left(1);
        Ok(schema)
    })
}
