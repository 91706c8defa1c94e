//! Any document is loaded or refused, lint ends, and each schema that lint mends loads.
#![no_main]

use fieldlens::{Input, Schema, lint, to_yaml};
use fieldlens_fuzz::{mutate, parse};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, |_, _| ())
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(document) = parse(data) else { return };
    let input: Input = if data.len() % 4 == 0 {
        to_yaml(&document).into()
    } else {
        document.into()
    };
    let Ok(schema) = Schema::load([input]) else {
        return;
    };
    for mended in lint(&schema)
        .into_iter()
        .flat_map(|finding| finding.fixes)
        .filter_map(|fix| fix.request.schema)
    {
        Schema::load(mended).expect("a mended schema is refused");
    }
});
