//! The named formats, which check a string as the server checks its own fields.

use super::{Answer, Call, F, Meter, Val, texts};
use crate::kinds::formats::{Verdict, check_format};
use crate::kinds::{Url, names};
use crate::release::Release;

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], meter: &mut Meter) -> Answer<'a> {
    Ok(match (call.function, operands) {
        (F::KnownFormat, []) => named(call.name.trim_start_matches("format.")),
        (F::FormatNamed, [Val::String(name)]) => Some(Val::optional(named(name))),
        (F::Validate, [Val::Format(name), Val::String(text)]) => {
            let complaints = complaints(name, text, meter.release);
            let list = texts(&mut complaints.iter().map(String::as_str), meter)?;
            Some(Val::optional((!complaints.is_empty()).then_some(list)))
        }
        _ => None,
    })
}

fn named<'a>(name: &str) -> Option<Val<'a>> {
    let functions = F::KnownFormat.names().iter();
    let mut known = functions.filter_map(|function| function.strip_prefix("format."));
    known.find(|known| *known == name).map(Val::Format)
}

fn complaints(format: &str, text: &str, release: Release) -> Vec<String> {
    let check: names::NameCheck = match format.trim_end_matches("Prefix") {
        "dns1123Label" => names::dns_label,
        "dns1123Subdomain" => names::dns_subdomain,
        "dns1035Label" => names::dns_1035_label,
        "qualifiedName" => return names::qualified_name(text, release),
        "labelValue" => return names::label_value(text, release),
        "uri" => return Vec::from_iter(Url::of_request(text, release).err()),
        _ if matches!(check_format(format, text, release), Verdict::Valid) => return Vec::new(),
        "uuid" => return vec!["does not match the UUID format".into()],
        "byte" => return vec!["invalid base64".into()],
        _ => return vec![format!("invalid {format}")],
    };
    match format.ends_with("Prefix") {
        true => names::prefix(text, check),
        false => check(text),
    }
}

/// The length of the regular expression that the server charges for.
pub(in crate::cel) fn pattern_size(format: &str) -> u64 {
    match format.trim_end_matches("Prefix") {
        "dns1123Label" | "dns1035Label" => 30,
        "labelValue" => 40,
        "dns1123Subdomain" | "qualifiedName" => 60,
        "uuid" => 70,
        "byte" => 84,
        "uri" => 1103,
        _ => 71,
    }
}
