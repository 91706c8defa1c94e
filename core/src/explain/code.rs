//! The stable names in an explanation. Callers see each in kebab case, and `docs/findings.md` says
//! what it means.

use strum::{IntoStaticStr, VariantArray};

/// What a finding or a caveat is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[doc(hidden)]
pub enum Code {
    AlreadyExists,
    ApiNotServed,
    Assumed,
    AtomicByOmission,
    BreakingCrdChange,
    BrokenRule,
    ChangedByHand,
    Conflict,
    ConversionNotModelled,
    CrdNotUpgraded,
    DefaultsInAtomic,
    DefinedTwice,
    DeployedByTool,
    DeprecatedApi,
    DriftKept,
    DroppedFromLive,
    DuplicateKey,
    DuplicateOwnerReference,
    DuplicateValue,
    EmptiedObject,
    FieldFight,
    FieldKept,
    FieldsTaken,
    HookNotRun,
    ImmutableField,
    InputsSwapped,
    InvalidCaBundle,
    InvalidDefinition,
    InvalidLastApplied,
    InvalidManagedFields,
    InvalidManager,
    InvalidOption,
    InvalidPatch,
    InvalidResourceVersion,
    InvalidValue,
    KeyPruned,
    KeyedWithoutSchema,
    LaggingCache,
    LastAppliedTooLarge,
    LastReleaseUnknown,
    LaterCopiesIgnored,
    LeftoverItem,
    ListKeyInvalid,
    ListKeyMissing,
    ListKeyNotScalar,
    ListKeyOptional,
    LiveAbridged,
    ManagedFieldsErased,
    ManagedFieldsInConfig,
    ManagedFieldsMissing,
    ManagedFieldsOversized,
    ManagedFieldsReset,
    ManagerOwnsNothing,
    ManagerShared,
    MigrationFailed,
    MissingField,
    MissingKey,
    MissingResourceVersion,
    NeedlessWebhook,
    NoLastApplied,
    NoSchema,
    NoSuchSubresource,
    NotAdopted,
    NotAllocated,
    NotApplied,
    NotChecked,
    NotFound,
    NotModelled,
    NothingLive,
    NullItem,
    ObjectDeleted,
    ObjectLeftBehind,
    ObjectPruned,
    ObjectRecreated,
    ObjectRefused,
    ObjectSkipped,
    OtherRelease,
    OwnerInRemovedVersion,
    OwnerVersionMisfit,
    OwnersLost,
    OwnershipReshaped,
    PartialSchema,
    PatchPathMissing,
    PatchTestFailed,
    PodsRestart,
    ReleaseBlocked,
    ReleaseNameGuessed,
    ReleasePartial,
    RepeatedKey,
    SchemaRefused,
    SchemaUnused,
    ServerWarning,
    SetOfObjects,
    StaleOwner,
    StaleResourceVersion,
    StaysClientSide,
    StoredFieldPruned,
    StoredObjectInvalid,
    StrategicPatchUnsupported,
    StringDataOverwrite,
    TooLarge,
    TwoDeployers,
    UndeclaredField,
    UnionConflict,
    UnownedField,
    UpdateNotTracked,
    UpdatersMerged,
    VersionsDisagree,
    WrongIdentity,
    WrongType,
    WrongUid,
}

/// What is not obvious about a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[doc(hidden)]
pub enum ConflictCause {
    AncientChanges,
    Atomic,
    BeforeFirstApply,
    ClientSideApply,
    Default,
    Duplicates,
    EmptyValue,
    Normalized,
    OtherVersion,
    OwnSubresource,
    OwnUpdate,
    Respelled,
    Scale,
}

/// Why a field changes, or stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[doc(hidden)]
pub enum ChangeReason {
    Adopted,
    BeforeFirstApply,
    ClientSideOwner,
    Default,
    Emptied,
    Forced,
    HandedOver,
    LastApplied,
    Migrated,
    Normalized,
    NotPruned,
    Omitted,
    OtherOwner,
    Overwritten,
    OwnUpdate,
    ParentPruned,
    Patched,
    Pruned,
    Reordered,
    Replaced,
    SameValue,
    Server,
    StringData,
    Written,
    ZeroValue,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn undocumented<T: VariantArray + Copy + Into<&'static str>>() -> Vec<&'static str> {
        let manual = include_str!("../../../docs/findings.md");
        T::VARIANTS
            .iter()
            .map(|&name| name.into())
            .filter(|name| !manual.contains(&format!("`{name}`")))
            .collect()
    }

    #[test]
    fn the_manual_has_every_name() {
        let missing = [
            undocumented::<Code>(),
            undocumented::<ConflictCause>(),
            undocumented::<ChangeReason>(),
        ];
        assert_eq!(missing.concat(), Vec::<&str>::new());
    }
}
