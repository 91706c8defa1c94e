//! Any text is compiled or refused as a CEL rule, and what compiles runs to an end.
#![no_main]

use fieldlens::fuzzing::cel_rule;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let [oldest, newest] = cel_rule(source);
    // The newest release has all the syntax that the oldest has.
    let is_syntax = |answer: &str| answer.contains("Syntax error");
    assert_eq!(is_syntax(&oldest), is_syntax(&newest), "{oldest} {newest}");
});
