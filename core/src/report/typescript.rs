//! What TypeScript calls the types whose serde form is written by hand.

use crate::manifests::Input;
use crate::value::{Str, Time, Value};

macro_rules! named {
    ($($type:ty => $name:literal),*) => {$(
        impl ts_rs::TS for $type {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name() -> String {
                $name.into()
            }

            fn inline() -> String {
                Self::name()
            }

            fn inline_flattened() -> String {
                Self::name()
            }

            fn decl() -> String {
                String::new()
            }

            fn decl_concrete() -> String {
                String::new()
            }
        }
    )*};
}

named!(Value => "Json", Input => "Input", Str => "string", Time => "string");
