//! The stable names in an explanation. Callers see each in kebab case, and `make findings` writes
//! the tables of `docs/findings.md` from the comments here.

use strum::{EnumMessage, EnumProperty, IntoStaticStr, VariantArray};

/// What a finding or a caveat is about. A `section` starts the table under that heading of the
/// manual. The command line and the package report a few of these by themselves.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    EnumMessage,
    EnumProperty,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[doc(hidden)]
pub enum Code {
    /// An apply changes a field that others own. One for each field, with `owners`, `current`,
    /// `wanted` and `causes`.
    ///
    /// Fixes: Leave it out, match it, force, repair the owners, key the list.
    #[strum(props(section = "Conflicts and merges"))]
    Conflict,
    /// The merged object has two members of a union.
    ///
    /// Fixes: Remove the leftover, or leave one out.
    UnionConflict,
    /// Two list items share a value that must be unique, such as a port's name.
    ///
    /// Fixes: Remove or replace the leftover.
    DuplicateValue,
    /// Another owner keeps part of an item, which then lacks a required field.
    ///
    /// Fixes: Remove the item, or fold its owner in.
    LeftoverItem,
    /// Pruning empties an object, which becomes null.
    ///
    /// Fixes: Leave it out, or empty it by a patch.
    EmptiedObject,
    /// A field that cannot change would change.
    ///
    /// Fixes: Leave it out, or keep the value.
    ImmutableField,
    /// A required field is missing.
    ///
    /// Fixes: Put it back.
    MissingField,
    /// Any other cause of a 422, or a value that the field's type cannot hold.
    ///
    /// Fixes: Respell a choice such as `always`, remove the leftover that breaks the rule, or leave
    /// it out.
    InvalidValue,
    /// A [CEL rule](cel.md) of the CRD does not hold, or ends in an error. `related` has the rule
    /// in the CRD, and `owners` who holds a value that it read and the config lacks.
    ///
    /// Fixes: Remove that value from the live object, leave one out, keep the current one.
    BrokenRule,

    /// A value has the wrong type, often because YAML read it so.
    ///
    /// Fixes: Add or remove quotes.
    #[strum(props(section = "Values that do not fit the schema"))]
    WrongType,
    /// The schema has no such field. A warning where the server only drops it.
    ///
    /// Fixes: Rename, move or remove it.
    UndeclaredField,
    /// Two items of a set or keyed list have one identity. `related` has the first. A warning in a
    /// create or update.
    ///
    /// Fixes: Remove either.
    DuplicateKey,
    /// An item of a keyed list has none of its key fields.
    ///
    /// Fixes: Remove it.
    MissingKey,
    /// An item of a set or keyed list is null.
    ///
    /// Fixes: Remove it.
    NullItem,
    /// A set holds objects or lists. `lint` reports it too.
    ///
    /// Fixes: Key the list by a field that is unique in the data, or make it atomic.
    SetOfObjects,
    /// Pruning takes an item's key and leaves the item.
    KeyPruned,
    /// An owner is recorded in a version that the CRD no longer has.
    ///
    /// Fixes: Move or drop the entry.
    OwnerInRemovedVersion,
    /// The object does not fit the schema of an owner's version.
    ///
    /// Fixes: Move or drop the entry.
    OwnerVersionMisfit,
    /// The live object's managedFields cannot be decoded.
    ///
    /// Fixes: Remove the damaged entries.
    InvalidManagedFields,

    /// The other 409: the body names an old resourceVersion.
    ///
    /// Fixes: Leave it out, or use the current one.
    #[strum(props(section = "Refused requests"))]
    StaleResourceVersion,
    /// An update has no resourceVersion, and its kind needs one.
    ///
    /// Fixes: Use the current one.
    MissingResourceVersion,
    /// It is not a number, or is set on a create.
    ///
    /// Fixes: Leave it out.
    InvalidResourceVersion,
    /// The body's uid is not the live object's.
    ///
    /// Fixes: Leave it out.
    WrongUid,
    /// The write changes the object's type, name or namespace.
    WrongIdentity,
    /// There is no object to write to.
    NotFound,
    /// A create meets a live object.
    AlreadyExists,
    /// The release has the API off, has removed it, or never had it.
    ///
    /// Fixes: Use a served version, or answer as a server that has it.
    ApiNotServed,
    /// The kind lacks the subresource.
    NoSuchSubresource,
    /// An apply's config has managedFields.
    ///
    /// Fixes: Leave them out.
    ManagedFieldsInConfig,
    /// The manager's name is missing, too long or unprintable.
    ///
    /// Fixes: Use another.
    InvalidManager,
    /// An option does not go with the method.
    ///
    /// Fixes: Drop it, or apply on the server.
    InvalidOption,
    /// A strategic patch is sent to a custom resource.
    ///
    /// Fixes: Send a merge patch.
    StrategicPatchUnsupported,
    /// A patch is malformed.
    InvalidPatch,
    /// A JSON patch names a place that does not exist.
    ///
    /// Fixes: Drop a needless removal.
    PatchPathMissing,
    /// A JSON patch's test fails.
    PatchTestFailed,
    /// Client-side apply's annotation passes 256 KiB.
    ///
    /// Fixes: Apply on the server.
    LastAppliedTooLarge,
    /// That annotation is not a JSON object.
    ///
    /// Fixes: Remove it.
    InvalidLastApplied,

    /// A part of the object is not in the config, and [stays](#what-stays). A note where another
    /// live manager holds it, or the writer is not known to have set it.
    ///
    /// Fixes: Fold its owner in, remove the field, or remove the manager.
    #[strum(props(section = "Surprises in accepted writes"))]
    FieldKept,
    /// An applier owns nothing in the object yet, and its config is empty or much like another
    /// applier's (note).
    ///
    /// Fixes: Apply under that name.
    ManagerOwnsNothing,
    /// An apply keeps next to nothing of what its manager applied before, as when two writers use
    /// one name (note).
    ///
    /// Fixes: Apply under another name.
    ManagerShared,
    /// A CRD fills in defaults inside an atomic list or map, so Argo CD or Terraform never finds it
    /// equal to the config (note).
    ///
    /// Fixes: Write the defaults into the config.
    DefaultsInAtomic,
    /// The body asks for a value that the result lacks.
    ///
    /// Fixes: Remove what stays, or apply on the server.
    NotApplied,
    /// A Secret's stringData replaces a value with no conflict.
    ///
    /// Fixes: Move it under data, or leave it out.
    StringDataOverwrite,
    /// The write changes or removes other managers' fields. A note unless it is an update.
    FieldsTaken,
    /// In a [cluster's history](cluster.md#history), a field goes from one of two managers to the
    /// other for the third time.
    FieldFight,
    /// An update cannot be tracked, and erases all ownership. Its cause follows as a warning of its
    /// own.
    ///
    /// Fixes: Those of the cause.
    ManagedFieldsErased,
    /// The write clears managedFields.
    ManagedFieldsReset,
    /// A schema change has made owned containers atomic (note). In the playground, a schema step
    /// that costs owners (warning).
    OwnershipReshaped,
    /// An eleventh updater merges the oldest (note).
    UpdatersMerged,
    /// The text gives a key twice. An error under strict validation.
    RepeatedKey,
    /// The server accepts the object with a warning of its own, such as a deprecation.
    ServerWarning,
    /// As `managed-fields-erased` from 1.37, where the old owners stay.
    ///
    /// Fixes: Those of the cause.
    UpdateNotTracked,
    /// The server warns that the API is deprecated.
    DeprecatedApi,
    /// An owner reference is given twice.
    DuplicateOwnerReference,
    /// The write removes the last finalizer.
    ObjectDeleted,
    /// Client-side apply finds no annotation (note).
    NoLastApplied,
    /// kubectl's take-over of client-side fields is refused.
    MigrationFailed,
    /// In a scenario, the server tried the write against an old copy.
    LaggingCache,
    /// A single apply meets an object that has the marks of Helm, Argo CD or Flux. A note.
    DeployedByTool,

    /// Types were deduced.
    #[strum(props(section = "Where the answer may not be your cluster's"))]
    NoSchema,
    /// Types were deduced, and managedFields show that they are wrong.
    KeyedWithoutSchema,
    /// `lint` has a `list-key-` finding for the schema in use.
    SchemaRefused,
    /// The schema's format holds less than a CRD (note).
    PartialSchema,
    /// A built-in kind was not in the schema (note).
    SchemaUnused,
    /// The live object has no managedFields, and has fields that could be owned. `read` reports it too.
    ManagedFieldsMissing,
    /// The config looks like the live object.
    InputsSwapped,
    /// The config is one object several times in JSON.
    LaterCopiesIgnored,
    /// A fault was [forgiven](fidelity.md#abridged-live-objects) because the live object has it too
    /// (note).
    LiveAbridged,
    /// The live object has a field that the schema lacks. In the playground, also a schema step
    /// that prunes one.
    DroppedFromLive,
    /// A [CEL rule](cel.md#what-is-not-checked), a pattern or a format was not evaluated, or a
    /// built-in kind has a [question left open](fidelity.md#what-is-not-modelled), such as whether
    /// a node port is free, or a Helm release may not fit its Secret (note).
    NotChecked,
    /// The built-in kind's defaults and validation are unknown, or how kubectl pairs repeated keys
    /// in a long list (note).
    NotModelled,
    /// The server would allocate an address or port (note).
    NotAllocated,
    /// JavaScript only: the request has a member that no function takes.
    UnknownOption,
    /// The write needs a conversion that only the cluster can do.
    ConversionNotModelled,
    /// The request passes 3 MiB, or the object 1.5 MiB.
    TooLarge,

    /// The tool deletes an object, or it goes along with its Namespace or its CRD. It says what
    /// data goes too.
    #[strum(props(section = "Rehearsals"))]
    ObjectPruned,
    /// The tool deletes an object and creates it anew.
    ObjectRecreated,
    /// The server or the tool refuses an object. An object's own has why the tool sends nothing.
    ObjectRefused,
    /// A Deployment, StatefulSet or DaemonSet gets another Pod template, and is not paused or set
    /// to `OnDelete`.
    PodsRestart,
    /// The manifests no longer have an object, and it stays.
    ObjectLeftBehind,
    /// The manifests have an object, and the tool passes over it.
    ObjectSkipped,
    /// An object that the tool writes is being deleted, or its Namespace or CRD is, and it goes all
    /// the same. As an error, the server refuses to create it, since its CRD is being deleted.
    BeingDeleted,
    /// A Service asks for a cluster IP or a node port that another one has.
    AlreadyAllocated,
    /// The inputs leave something open about Argo CD or Flux, such as its settings or whether a
    /// hook succeeds, or kubectl is given a file that is passed over. It says what is assumed.
    Assumed,
    /// The dump has no object that any manifest is for.
    NothingLive,
    /// The version that was asked for is not modelled, and the nearest release answers. In an
    /// upgrade, also a gate or API that the other release does not know.
    OtherRelease,
    /// With `--from-cluster`, the cluster refuses a read, so the answer may be wrong. It is an
    /// error.
    ReadRefused,

    /// An object exists, is new to the release, and lacks Helm's label and annotations.
    ///
    /// Fixes: `--take-ownership`, or a command that adds them.
    #[strum(props(section = "Helm's own"))]
    NotAdopted,
    /// The last revision is pending or cannot be upgraded from, or has an API version that is no
    /// longer served. Or the release is too large for its Secret.
    ReleaseBlocked,
    /// The deploy fails after it has written some objects. Under `serve`, Helm records its deploy
    /// as failed.
    ReleasePartial,
    /// A custom resource's live value is not the manifest's, and Helm's patch leaves it.
    ///
    /// Fixes: Server-side apply, or a replace.
    DriftKept,
    /// A CRD in `crds/` is not the cluster's, and Helm passes over it.
    CrdNotUpgraded,
    /// The dump lacks the release's Secrets, so the old manifests or the last method are unknown.
    LastReleaseUnknown,
    /// Neither an option nor Helm's output names the release.
    ReleaseNameGuessed,
    /// Helm 4 patches, because the last revision was deployed that way.
    StaysClientSide,
    /// Helm waits for a Job or a Pod, which is taken to succeed.
    HookNotRun,

    /// An object has a field that its CRD lacks. An error for a new CRD.
    #[strum(props(section = "Audits"))]
    StoredFieldPruned,
    /// An object breaks its CRD's schema or rules. An error for a new CRD, or where ratcheting does
    /// not let writes pass.
    StoredObjectInvalid,
    /// Two tools deploy one object, two appliers share a value, or an object that has left Helm is
    /// still marked as part of its release.
    ///
    /// Fixes: Leave it to either.
    TwoDeployers,
    /// A person has set fields of a deployed object. A note where the manifest is known not to have
    /// them.
    ///
    /// Fixes: Give them up to the applier, or remove them.
    ChangedByHand,
    /// An earlier deployer, creator or change by hand still owns fields of an object that is now
    /// applied. A note where those are only defaults.
    ///
    /// Fixes: Drop the entry, or hand it over.
    StaleOwner,
    /// A container's parts are told apart in a new way, and have no owner.
    ///
    /// Fixes: Give them back.
    OwnersLost,
    /// The new CRD changes how a list or map merges, a field's type or the status subresource, or
    /// removes a field or a version.
    BreakingCrdChange,
    /// They pass 256 KiB, or 64 entries.
    ManagedFieldsOversized,
    /// A deployed object has a value that is no default and has no owner. A note.
    ///
    /// Fixes: Give it to the applier.
    UnownedField,

    /// Two definitions of one object differ. It names the fields, and has both places. A warning.
    #[strum(props(section = "Files"))]
    DefinedTwice,
    /// One of several files cannot be opened. An error.
    UnreadableFile,

    /// The server would refuse to create the CRD, for any reason that has no code below: a name, a
    /// version, a schema that is not structural, a default, a pattern, a conversion or a CEL rule.
    /// Only a whole `apiextensions.k8s.io/v1` CRD is checked.
    ///
    /// Fixes: Set the name, a miscased choice, or a type that `properties` or `items` implies.
    #[strum(props(section = "Schema lint"))]
    InvalidDefinition,
    /// A keyed list has no keys, or a key that its items lack.
    ///
    /// Fixes: Key the list, or make it atomic.
    ListKeyMissing,
    /// A key is an object or a list.
    ///
    /// Fixes: Key the list, or make it atomic.
    ListKeyNotScalar,
    /// A key is neither required nor defaulted.
    ///
    /// Fixes: Require it, or make the list atomic.
    ListKeyOptional,
    /// A key or an item is nullable, an item has no type, a key is named twice, or a list that is
    /// not keyed has keys.
    ///
    /// Fixes: Key the list, or make it atomic.
    ListKeyInvalid,
    /// A list looks keyed and has no list type. A warning for conditions, and otherwise a note.
    ///
    /// Fixes: Key the list, or mark it atomic.
    AtomicByOmission,
    /// A list or map merges differently in two versions (warning).
    ///
    /// Fixes: Follow the storage version.
    VersionsDisagree,
    /// The conversion webhook's caBundle is a placeholder or not PEM. A write warns of it too.
    ///
    /// Fixes: Use `strategy: None`, or remove the bundle.
    InvalidCaBundle,
    /// A CRD with one version has a conversion webhook (warning).
    ///
    /// Fixes: Use `strategy: None`.
    NeedlessWebhook,
}

/// What is not obvious about a conflict.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumMessage, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[doc(hidden)]
pub enum ConflictCause {
    /// The server made the owner up, for old updaters.
    AncientChanges,
    /// The field is a list or map that is owned whole. The message says what forcing would change
    /// or delete.
    Atomic,
    /// The server made the owner up, for untracked fields.
    BeforeFirstApply,
    /// The owner is client-side `kubectl apply`.
    ClientSideApply,
    /// They differ only by defaults.
    Default,
    /// The live list has the item more than once.
    Duplicates,
    /// The config has an empty value that the server does not store, so forcing deletes the field.
    EmptyValue,
    /// The values differ only in spelling, as `3000m` and `3` do. The server compares the config as
    /// written.
    Normalized,
    /// The owner wrote in another API version, and the path is in that version.
    OtherVersion,
    /// The owner has the writer's name, with another subresource.
    OwnSubresource,
    /// The owner has the writer's name, with another operation.
    OwnUpdate,
    /// In a custom resource, they or leaves inside them read as the same quantity or duration.
    Respelled,
    /// The owner wrote through the scale subresource.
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
