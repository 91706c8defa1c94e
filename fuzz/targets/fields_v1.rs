//! Any tree is decoded or refused, and encoding it is stable.
#![no_main]

use fieldlens::fuzzing::fields_v1;
use fieldlens_fuzz::{mutate, parse};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, |_, _| ())
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(tree) = parse(data) else { return };
    let Some((encoded, paths, canonical)) = fields_v1(&tree) else {
        return;
    };
    assert!(
        !canonical || encoded == tree,
        "{tree} is not as it would be encoded: {encoded}"
    );
    let (again, same_paths, _) = fields_v1(&encoded).expect("our own encoding is refused");
    assert_eq!((again, same_paths.len()), (encoded, paths.len()));
});
