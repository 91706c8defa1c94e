//! Generates `www/package/generated.ts`, and holds it to the Rust types. `make types` writes it
//! anew.

use std::collections::BTreeMap;

use fieldlens::unstable::{
    Applied, Blamed, ComparisonReport, LintReport, Linted, Lookup, Replayed,
};
use ts_rs::{TS, TypeVisitor};

use crate::boundary::Failure;
use crate::calls::{InspectCall, WriteCall};
use crate::commands::{ApplyCall, BlameCall};
use crate::rehearsal::RehearseCall;

const FILE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../www/package/generated.ts"
);

const HEAD: &str = r#"// Generated from the Rust types by `make types`. Do not edit.

import type { FixRequest, Input, Json, KubernetesObject, Method } from "./types.js";
"#;

/// Each type's declaration, by its name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a derived type has a path.
        if T::output_path().is_some() && !self.0.contains_key(&T::ident()) {
            self.0.insert(
                T::ident(),
                format!(
                    "\n{}export {}\n",
                    T::docs().unwrap_or_default(),
                    as_interface(&T::decl())
                ),
            );
            T::visit_dependencies(self);
        }
    }
}

/// The released types are interfaces, which a program may extend or merge with.
fn as_interface(declaration: &str) -> String {
    let parts = declaration
        .strip_prefix("type ")
        .and_then(|rest| rest.strip_suffix(';')?.split_once(" = "));
    match parts {
        Some((name, body)) if body.starts_with('{') && !body.contains("} | {") => {
            format!("interface {name} {body}")
        }
        _ => declaration.into(),
    }
}

#[test]
fn the_generated_types_are_those_of_the_rust_ones() {
    let mut all = Declarations::default();
    macro_rules! visit {
        ($($type:ty),*) => { $(all.visit::<$type>();)* };
    }
    visit!(
        WriteCall,
        InspectCall,
        ApplyCall,
        BlameCall,
        RehearseCall,
        Failure
    );
    visit!(fieldlens::Rehearsed, Lookup);
    visit!(crate::audit::AuditCall, fieldlens::Audited);
    visit!(
        fieldlens::unstable::Screening,
        fieldlens::unstable::Screened
    );
    visit!(
        ComparisonReport,
        Applied,
        Blamed,
        LintReport,
        Linted,
        Replayed,
        fieldlens::Redaction,
        fieldlens::Amendment
    );
    visit!(
        crate::cluster::ClusterCall,
        fieldlens::http::HistoryOptions,
        fieldlens::http::Write
    );
    let generated = HEAD.to_owned() + &all.0.into_values().collect::<String>();
    if std::env::var_os("WRITE_TYPES").is_some() {
        std::fs::write(FILE, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(FILE).unwrap() == generated,
        "run `make types`"
    );
}
