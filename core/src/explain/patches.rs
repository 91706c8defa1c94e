//! Patches that do not apply, and commands that kubectl will not send. The server says little or
//! nothing of why.

use super::case::Case;
use super::code::Code;
use super::decoding;
use super::finding::{Finding, Fix};
use super::identity;
use super::releases;
use super::words::{listed, tail};
use crate::clients::{KubectlError, Manner};
use crate::manifests::InputName;
use crate::ownership::LAST_APPLIED;
use crate::patch::{JsonFault, JsonPatchError, StrategicError, StrategicFault};
use crate::request::{Amendment, Method};
use crate::text::TextEdit;
use crate::typed::{Duplicates, Found, TypeFault, check};
use crate::value::{Location, Quoted};

pub(super) fn json(case: &Case, error: &JsonPatchError) -> Finding {
    let at = Location::default().index(error.operation);
    let operation = case.body().value.at(&at).cloned().unwrap_or_default();
    let pointer = Quoted(operation["path"].text());
    let (code, why) = match &error.fault {
        JsonFault::UnknownOperation => (
            Code::InvalidPatch,
            "its op must be add, remove, replace, move, copy or test".into(),
        ),
        JsonFault::NoPointer => (
            Code::InvalidPatch,
            format!(
                "its {} must be a JSON pointer, such as /spec/replicas",
                error.member
            ),
        ),
        JsonFault::Missing(missing) => {
            let why = format!(
                "{} does not exist. A patch makes no parents, and a key's own `/` is written `~1`",
                Quoted(missing)
            );
            (Code::PatchPathMissing, why)
        }
        JsonFault::NotAContainer(scalar) => (
            Code::PatchPathMissing,
            format!("{} is neither an object nor a list", Quoted(scalar)),
        ),
        JsonFault::BadIndex(index, length) => (
            Code::PatchPathMissing,
            format!("{} is no position in a list of {length}", Quoted(index)),
        ),
        JsonFault::TestFailed(found) => {
            let (found, tested) = (case.show(&[], found), case.show(&[], &operation["value"]));
            let found = if found == tested {
                "another".into()
            } else {
                found
            };
            (
                Code::PatchTestFailed,
                format!(
                    "it tests that {pointer} is {tested}, and it is {found}. Read the object again"
                ),
            )
        }
        JsonFault::TestSpelledDifferently => (
            Code::PatchTestFailed,
            format!(
                "{pointer} has that value, but the server compares JSON text, and spells it as Go \
                 does: 1.0 as 1, é as itself, and <, > and & as \\u003c, \\u003e and \\u0026"
            ),
        ),
        JsonFault::CopiedTooMuch | JsonFault::TooDeep => (
            Code::InvalidPatch,
            "the patch makes the object too large".into(),
        ),
    };
    let message = format!(
        "Operation {} of the patch fails, so none is applied: {why}.",
        error.operation + 1
    );
    let mut finding = Finding::error(code, message)
        .about(operation["path"].text())
        .at(case.in_body(&at.key(error.member)));
    if code == Code::PatchPathMissing && operation["op"].text() == "remove" {
        case.offer(
            &mut finding,
            case.edit_body(
                "Drop the operation: there is nothing to remove",
                &[TextEdit::Remove(at)],
            ),
        );
    }
    finding
}

pub(super) fn strategic(case: &Case, error: &StrategicError) -> Finding {
    let why = match &error.fault {
        StrategicFault::NoMergeKey(_, key) => format!(
            "the items of this list are matched by {key}, and one of them, here or in the live \
             object, has none"
        ),
        StrategicFault::UnknownDirective(_) | StrategicFault::MergeDirective => {
            "$patch must be `replace` or `delete`".into()
        }
        StrategicFault::RetainKeys => {
            "$retainKeys must be a list that names every field that the patch sets beside it".into()
        }
        StrategicFault::OrderMismatch(..) => "$setElementOrder must have the patch's items in the \
                                              patch's order. kubectl makes such a patch when two \
                                              items share a merge key"
            .into(),
        StrategicFault::UnknownField(_, field) => {
            format!("the kind has no field {}", Quoted(field))
        }
        StrategicFault::MixedItems(_) => {
            "the items of the patch's list are not of the same type as the live list's".into()
        }
        other => other.to_string(),
    };
    let is_about_order = matches!(error.fault, StrategicFault::OrderMismatch(..));
    if let Some(finding) = is_about_order.then(|| repeated_item(case, error)).flatten() {
        return finding;
    }
    let message = format!("The strategic merge patch does not apply: {why}.");
    let mut finding = Finding::error(Code::InvalidPatch, message)
        .about(&error.location)
        .at(case.in_body(&error.location));
    if case.manner() == Manner::ClientSideApply {
        case.offer(&mut finding, Some(Fix::server_side()));
    }
    finding
}

/// The config's repeated item, for which its client has made a patch that contradicts itself.
fn repeated_item(case: &Case, error: &StrategicError) -> Option<Finding> {
    let body = (!case.manner().is_patch()).then_some(&case.body().value)?;
    let errors = check(body, case.kind.ty(), Duplicates::Refused).err()?.0;
    let repeats = errors.iter().filter_map(|one| match &one.fault {
        TypeFault::Duplicate { key, .. } => Some(one.path.then(key.clone())),
        _ => None,
    });
    let found = case.find_in_body(&repeats.collect());
    let path = &found.0.first()?.path;
    let [first, .., last] = found.all(path) else {
        return None;
    };
    let message = format!(
        "The config has {} more than once. A strategic patch matches items by that key, so the \
         patch for this list contradicts itself, and the server refuses it for its order. \
         Server-side apply refuses a repeated item too. Give each item once.",
        tail(path)
    );
    let mut finding = Finding::error(Code::InvalidPatch, message)
        .about(&error.location)
        .at(case.in_body(&last.location))
        .see(
            "The first item with this key",
            case.in_body(&first.location),
        );
    let copies = || found.0.chunk_by(|a, b| a.path == b.path);
    let names = listed(copies().map(|same| tail(&same[0].path)));
    let remove = |copy: &Found| TextEdit::Remove(copy.location.clone());
    let earlier = copies()
        .flat_map(|same| &same[..same.len() - 1])
        .map(remove);
    let later = copies().flat_map(|same| &same[1..]).map(remove);
    for (which, edits) in [
        ("last", Vec::from_iter(earlier)),
        ("first", later.collect()),
    ] {
        let fix = case.edit_body(format!("Keep only the {which} {names}"), &edits);
        case.offer(&mut finding, fix);
    }
    Some(finding)
}

impl Fix {
    pub(super) fn server_side() -> Fix {
        Fix::new(
            "Apply on the server instead",
            Amendment {
                method: Some(Method::KubectlServerSideApply),
                ..Amendment::default()
            },
        )
    }
}

pub(super) fn kubectl(case: &Case, error: &KubectlError) -> Finding {
    match error {
        KubectlError::NoPatch(error) => strategic(case, error),
        KubectlError::NoType(_) => identity::wrong(case, error),
        KubectlError::OtherNamespace(own, flag) => identity::other_namespace(case, own, flag),
        KubectlError::GenerateName(_) => {
            let message = "An apply needs `metadata.name`. Only a create can generate one.";
            let at = Location::of_keys(&["metadata", "generateName"]);
            Finding::error(Code::WrongIdentity, message).at(case.in_body(&at))
        }
        KubectlError::NoMatch(_) => releases::not_served(case),
        KubectlError::Metadata(error) => decoding::bad_value(case, error),
        KubectlError::ForceWithoutServerSide | KubectlError::SubresourceWithoutServerSide => {
            let mut finding = Finding::error(
                Code::InvalidOption,
                format!("kubectl refuses the command: {error}."),
            )
            .at((InputName::Request, None));
            case.offer(&mut finding, Some(Fix::server_side()));
            finding
        }
        KubectlError::UnreadableLastApplied => {
            let at = Location::of_keys(&LAST_APPLIED);
            let message = "The live object's last-applied annotation is not a JSON object, so \
                           kubectl cannot work out a patch.";
            let mut finding =
                Finding::error(Code::InvalidLastApplied, message).at(case.in_live(&at));
            case.offer(
                &mut finding,
                case.patch_live(
                    "Remove the annotation from the live object".into(),
                    &[(at, None)],
                ),
            );
            finding
        }
        KubectlError::UnreadableBody(error) => {
            let message = format!(
                "kubectl sends the config as JSON, which the server reads as YAML, and a string \
                 in it does not survive that. {error}"
            );
            Finding::error(Code::InvalidValue, message).at(case.in_body(&[]))
        }
    }
}
