//! What keeps large inputs quick. The engine for browsers does without.

use std::cell::RefCell;

use fieldlens::unstable::File;
use js_sys::{Map, Uint8Array};

const IS_FOR_NODE: bool = cfg!(feature = "commands");

/// About the most memory that a command needs for each byte of its files.
const MEMORY_PER_BYTE: usize = 40;

/// Grows the memory in one step to what files of this size need.
///
/// The allocator would add 64 KB at a time, and once the memory is large V8 answers each step with
/// a full garbage collection, which makes the time quadratic. A page costs nothing until it is used.
pub fn make_room(bytes: usize) {
    if !IS_FOR_NODE {
        return;
    }
    let wanted = bytes.saturating_mul(MEMORY_PER_BYTE);
    let missing = wanted
        .min(isize::MAX as usize)
        .saturating_sub(memory_size());
    let mut room = Vec::<u8>::new();
    // If there is not so much, the memory still grows by steps.
    let _ = room.try_reserve_exact(missing);
    std::hint::black_box(room);
}

#[cfg(target_arch = "wasm32")]
fn memory_size() -> usize {
    std::arch::wasm32::memory_size(0).saturating_mul(64 << 10)
}

#[cfg(not(target_arch = "wasm32"))]
fn memory_size() -> usize {
    usize::MAX
}

thread_local! {
    /// The files that a command has screened, and their positions by the identity of their bytes.
    /// A file remembers its parse, so the command itself need not repeat that.
    static SCREENED: (RefCell<Vec<File>>, Map) = (RefCell::default(), Map::new());
}

/// Keeps a file for as long as the process lives, which is for one command.
#[cfg(feature = "commands")]
pub fn remember(bytes: &Uint8Array, file: &File) {
    SCREENED.with(|(files, positions)| {
        let mut files = files.borrow_mut();
        positions.set(bytes, &(files.len() as f64).into());
        files.push(file.clone());
    });
}

pub fn recall(bytes: &Uint8Array) -> Option<File> {
    if !IS_FOR_NODE {
        return None;
    }
    SCREENED.with(|(files, positions)| {
        let position = positions.get(bytes).as_f64()?;
        files.borrow().get(position as usize).cloned()
    })
}
