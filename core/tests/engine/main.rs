//! The engine through its public API. It is one binary, because each takes a while to link.
#![cfg(test)]

mod inputs;
mod owners;
mod properties;
#[path = "../support/mod.rs"]
mod support;
mod surface;

#[test]
fn types_merge_and_prune_as_on_the_server() {
    support::check("merging");
}

#[test]
fn managers_own_what_they_own_on_the_server() {
    support::check("managers");
}

#[test]
fn custom_resources_are_treated_as_on_the_server() {
    support::check("custom");
}

#[test]
fn every_schema_format_gives_the_servers_answers() {
    support::check("formats");
}
