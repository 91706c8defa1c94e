//! Why the field manager gives up on a write.

use super::case::Case;
use super::code::Code;
use super::conflicts;
use super::finding::{Finding, Severity};
use super::words::{names, tail};
use crate::fieldset::Path;
use crate::ownership::{ManagerError, Managers, Owner, Role, VersionError};
use crate::typed::TypeErrors;
use crate::value::Location;

/// Why the field manager gave up: as errors for an apply, and as warnings for an update, which goes
/// ahead without it.
pub(super) fn findings(case: &Case, error: &ManagerError, severity: Severity) -> Vec<Finding> {
    match error.root() {
        ManagerError::Conflicts(found) => conflicts::findings(case, found),
        ManagerError::Untypable {
            role,
            object,
            errors,
        } => {
            let in_live = matches!(role, Role::LiveInApply | Role::LiveInUpdate)
                || matches!(error, ManagerError::Untracked(_));
            let source = case
                .resolved
                .live
                .as_ref()
                .filter(|_| in_live)
                .unwrap_or(case.body());
            errors
                .0
                .iter()
                .map(|error| Finding {
                    severity,
                    ..case.misfit(error, object, source, severity)
                })
                .collect()
        }
        ManagerError::Version(_, error) => vec![Finding {
            severity,
            ..owner_version(case, error)
        }],
        ManagerError::LostKey(TypeErrors(errors)) => {
            let each = errors.iter().map(|error| {
                let message = format!(
                    "Pruning would take the key from an item of {} and leave the rest, because \
                     another manager owns the item but not its key. Put the item back in the \
                     config.",
                    tail(&error.path)
                );
                Finding::error(Code::KeyPruned, message)
                    .about(&error.path)
                    .at(case.in_live(&error.location))
            });
            each.collect()
        }
        other => {
            let message = format!(
                "The live object's managedFields are damaged, so no apply can run: {other}."
            );
            let mut finding = Finding::new(Code::InvalidManagedFields, severity, message)
                .at(case.in_live(&Location::of_keys(&Managers::KEYS)));
            case.offer(
                &mut finding,
                case.remove_owners("Remove the damaged entries".into(), &[]),
            );
            vec![finding]
        }
    }
}

fn owner_version(case: &Case, error: &VersionError) -> Finding {
    let (VersionError::Removed(version)
    | VersionError::Malformed(version)
    | VersionError::Undecodable(version)
    | VersionError::Untypable(version, _)) = error;
    let owners = case
        .owners_before
        .0
        .iter()
        .map(|entry| entry.owner.clone())
        .filter(|owner| owner.api_version == *version);
    let owners: Vec<Owner> = owners.collect();
    let rule = format!(
        "{} is recorded in managedFields in {version}, and each write converts the object to \
         every owner's version.",
        names(&owners)
    );
    let mut finding = match error {
        VersionError::Untypable(_, errors) => {
            let message = format!(
                "{rule} In that version the object does not fit the schema: {errors}. The field \
                 may be a default of {}, which no config mentions.",
                case.kind.api_version
            );
            Finding::error(Code::OwnerVersionMisfit, message).about(
                errors
                    .0
                    .first()
                    .map_or(&Path::default(), |error| &error.path),
            )
        }
        _ => Finding::error(
            Code::OwnerInRemovedVersion,
            format!(
                "{rule} The CRD no longer has that version, so every apply fails, forced or not, \
                 until the entry is mended."
            ),
        ),
    };
    let entries = case.resolved.live.as_ref().map_or(&[][..], |live| {
        live.value["metadata"]["managedFields"].items()
    });
    let index = entries
        .iter()
        .position(|entry| entry["apiVersion"].text() == version.as_str())
        .unwrap_or(0);
    finding = finding.at(case.in_live(
        &Location::of_keys(&Managers::KEYS)
            .index(index)
            .key("apiVersion"),
    ));
    if let [owner] = &owners[..] {
        case.offer(&mut finding, case.move_owner(owner));
    }
    case.offer(
        &mut finding,
        case.remove_owners(format!("Drop the entries in {version}"), &owners),
    );
    Finding { owners, ..finding }
}
