// Generated from the Rust types by `make types`. Do not edit.

import type { FixRequest, Input, Json, KubernetesObject, Method } from "./types.js";

/**
 * The members of a [`Request`](crate::Request) or a [`Rehearsal`](crate::Rehearsal) that a
 * [`Fix`](crate::Fix) replaces. Text inputs are edited in place, and stay text.
 */
export interface Amendment { 
/**
 * The body of an apply.
 */
config?: Input, 
/**
 * The body of a create, update or replace.
 */
object?: Input, 
/**
 * The body of a patch.
 */
patch?: Input, 
/**
 * The live object after the fix's command.
 */
live?: Input, 
/**
 * All the schema's inputs, one of them mended.
 */
schema?: Array<Input>, 
/**
 * Whether to force.
 */
force?: boolean, 
/**
 * The manager's name.
 */
manager?: string, 
/**
 * Another type of patch.
 */
method?: AnyMethod, 
/**
 * Another release of Kubernetes to answer as.
 */
kubernetes?: string, 
/**
 * All of the server's feature gates, one of them set anew.
 */
featureGates?: string, 
/**
 * All of the server's runtime config, with one more API on.
 */
runtimeConfig?: string, 
/**
 * Of a rehearsal: all of its manifests' inputs, one of them edited.
 */
manifests?: Array<Input>, 
/**
 * Of a rehearsal: all of its dump's inputs, one of them as it is after the fix's command.
 */
dump?: Array<Input>, 
/**
 * Of a rehearsal: whether the tool applies on the server.
 */
serverSide?: boolean, 
/**
 * Of a rehearsal: whether the tool forces its applies.
 */
forceConflicts?: boolean, 
/**
 * Of a rehearsal: whether Helm adopts objects that are not its own.
 */
takeOwnership?: boolean, 
/**
 * Of a rehearsal: whether the tool replaces objects.
 */
replace?: boolean, 
/**
 * Of a rehearsal: whether the tool deletes what the manifests no longer have.
 */
prune?: boolean, }

/**
 * How a body is sent.
 */
export type AnyMethod = "apply" | "create" | "update" | "mergePatch" | "jsonPatch" | "strategicPatch" | "kubectlApply" | "kubectlServerSideApply" | "kubectlReplace";

/**
 * The answer for one config.
 */
export interface Applied { identity: Identity, result: Written, 
/**
 * How many configs there are in all.
 */
total: number, }

export interface ApplyCall { method: AnyMethod, configs: Array<Encoded>, live: Array<Encoded>, schema: Array<Encoded>, options: Options, kubernetes: Kubernetes, presentation: Presentation, }

/**
 * In what two releases' answers differ.
 */
export type Aspect = "verdict" | "effect" | "field" | "owners" | "warning";

export interface AuditCall { live: Array<Encoded>, manifests: Array<Encoded>, schema: Array<Encoded>, namespace?: string | null, kubernetes: Kubernetes, }

/**
 * What an audit has found.
 */
export interface Audited { 
/**
 * Each manager by name: deployers first, then people, then controllers.
 */
managers: Array<ManagerSummary>, 
/**
 * The most harmful first. A fix's `request.live` is its one object, as the command leaves it.
 */
findings: Array<Finding>, 
/**
 * The repairs for a POSIX shell, or nothing if there are none.
 */
script: string, 
/**
 * How many objects the dump has.
 */
objects: number, 
/**
 * The release of Kubernetes that this is the answer of.
 */
kubernetes: string, }

export interface BlameCall { live: Array<Encoded>, schema: Array<Encoded>, kubernetes: Kubernetes, presentation: Presentation, }

/**
 * The answer for one object.
 */
export interface Blamed { identity: Identity, 
/**
 * The object with its owners as comments.
 */
text?: string, fields?: Array<OwnedField>, 
/**
 * How many objects there are in all.
 */
total: number, }

/**
 * One conflict or invalid field.
 */
export interface Cause { 
/**
 * `FieldManagerConflict`, `FieldValueInvalid` and so on.
 */
reason: string, 
/**
 * The server's words.
 */
message: string, 
/**
 * The field, as the server writes it.
 */
field: string, }

/**
 * Something to know about an answer that is no warning of the server's.
 */
export interface Caveat { 
/**
 * A stable name, which is that of the finding that explains it.
 */
code: string, 
/**
 * In plain words.
 */
message: string, }

/**
 * What a write does to one field or its owners, or leaves undone, and why.
 */
export interface Change { 
/**
 * The field, as the server writes paths.
 */
path: string, 
/**
 * What happens. Later releases may add more.
 */
effect: "added" | "changed" | "removed" | "reset" | "taken-over" | "shared" | "kept" | (string & {}), 
/**
 * A stable name for why, such as `pruned`. `docs/findings.md` lists them.
 */
reason: string, 
/**
 * Both, in plain words.
 */
message: string, 
/**
 * The value before, if there was one.
 */
before?: Json, 
/**
 * The value after, if there is one.
 */
after?: Json, 
/**
 * Who owned the field.
 */
ownersBefore: Array<Owner>, 
/**
 * Who owns it now.
 */
ownersAfter: Array<Owner>, }

export interface ClusterCall { objects: Array<Encoded>, kubernetes: Kubernetes, garbageCollection: boolean, }

/**
 * A [`Comparison`].
 */
export interface ComparisonReport { outcomes: Array<[AnyMethod, OutcomeReport]>, differences: Array<Difference>, }

/**
 * What a deploy does to an object.
 */
export type DeployEffect = "created" | "updated" | "unchanged" | "deleted" | "refused" | "recreated" | "kept" | "skipped";

/**
 * An object as YAML before and after a write, without what the server makes up. A side on which it
 * is missing is empty.
 */
export interface Diff { before: string, after: string, }

/**
 * A field that the methods leave with different values.
 */
export interface Difference { 
/**
 * As the server writes paths.
 */
path: string, 
/**
 * Which methods keep, change, add or lose it, in plain words.
 */
message: string, 
/**
 * Its value in the live object.
 */
before?: Json, 
/**
 * Its value after each method that leaves it one.
 */
values: Partial<Record<Method, Json>>, 
/**
 * The methods after which it is missing, though the live object or the manifest has it.
 */
lostBy: Method[], }

/**
 * An input, as text in UTF-8: `TextEncoder` is faster than wasm-bindgen's own copying of a string.
 */
export interface Encoded { bytes: Uint8Array, 
/**
 * Whether it was an object, so that positions in the text mean nothing to the caller.
 */
isJson: boolean, 
/**
 * For one of several inputs.
 */
name?: string | null, isLeftOut?: boolean | null, }

/**
 * A line, cut short if it is long, in three parts.
 */
export interface Excerpt { 
/**
 * What comes before the stretch that is meant.
 */
before: string, 
/**
 * That stretch.
 */
meant: string, 
/**
 * What comes after it.
 */
after: string, }

/**
 * What an export throws.
 */
export type Failure = { "input": InputFault } | { "badOption": string } | { "evicted": number };

/**
 * Something that went wrong or may surprise, in plain words. `docs/findings.md` lists the codes.
 */
export interface Finding { 
/**
 * A stable name, such as `conflict`.
 */
code: string, 
/**
 * How much it matters.
 */
severity: Severity, 
/**
 * What happened, why, and what to do.
 */
message: string, 
/**
 * In an audit, the object that it is about.
 */
object?: ObjectName, 
/**
 * The field, as the server writes paths.
 */
path?: string, 
/**
 * The input at fault.
 */
input?: InputName, 
/**
 * Which of several inputs of that name it is in.
 */
file?: string, 
/**
 * Where the fault starts, from 1, if the input was text.
 */
line?: number, 
/**
 * From 1, in UTF-16 units.
 */
column?: number, 
/**
 * The line on which the fault ends.
 */
endLine?: number, 
/**
 * The column just after the fault.
 */
endColumn?: number, 
/**
 * @internal
 */
excerpt?: Excerpt, 
/**
 * @internal All the fields that it is about, if several. With no path, the objects.
 */
covers?: Array<string>, 
/**
 * Other places that take part, such as the first of two duplicates.
 */
related?: Array<Related>, 
/**
 * Who holds the field.
 */
owners?: Array<Owner>, 
/**
 * The value that the object has.
 */
current?: Json, 
/**
 * The value that the write asks for.
 */
wanted?: Json, 
/**
 * Stable names for what is not obvious about a conflict, such as `normalized` or `atomic`.
 */
causes?: Array<string>, 
/**
 * Ways out, each of which has been tried. The likeliest comes first.
 */
fixes: Array<Fix>, }

/**
 * A change to a request after which its [`Finding`](crate::Finding) is gone.
 */
export interface Fix { 
/**
 * What the fix does, short enough for a button.
 */
title: string, 
/**
 * What to change in the request.
 */
request: FixRequest, 
/**
 * For a repair of the live object, the shell command that makes it on the cluster.
 */
command?: string, }

/**
 * Which writes are wanted. A member that is unset picks them all.
 */
export interface HistoryCall { 
/**
 * Only the writes after the one with this [`sequence`](Write::sequence).
 */
since: number, 
/**
 * The objects' kind.
 */
kind?: string | null, 
/**
 * Their namespace.
 */
namespace?: string | null, 
/**
 * Their name.
 */
name?: string | null, 
/**
 * Whether to work out changes, findings and fixes.
 */
explain: boolean, }

/**
 * Which object something is about, and where its manifest starts. What the object leaves out is
 * empty.
 */
export interface Identity { apiVersion: string, kind: string, namespace: string, name: string, file: string, line?: number, column?: number, }

/**
 * Input that cannot be read, is past a limit, or does not belong with the other inputs. No server
 * is asked about it.
 */
export interface InputFault { 
/**
 * A stable name for the cause, such as `syntax-error`.
 */
code: string, 
/**
 * The cause and the remedy, without the place.
 */
message: string, 
/**
 * The input at fault.
 */
input: InputName, 
/**
 * From 1, if the input was text and the fault has a place.
 */
line?: number, 
/**
 * From 1, in UTF-16 units.
 */
column?: number, 
/**
 * Which of several inputs of that name it is in.
 */
file?: string, 
/**
 * @internal
 */
excerpt?: Excerpt, }

/**
 * Which of a call's inputs something is in.
 */
export type InputName = "schema" | "live" | "config" | "object" | "patch" | "scenario" | "input" | "request";

/**
 * A live object to look at.
 */
export interface InspectCall { live: Encoded, schema?: number | null, kubernetes: Kubernetes, }

/**
 * The API server to answer as. The default is Kubernetes 1.34 with no flags.
 *
 * ```
 * use fieldlens::{Method, Release, Request};
 *
 * let mut request = Request::new(Method::Create, "{apiVersion: v1, kind: ConfigMap, metadata: {name: demo}}");
 * request.kubernetes = "v1.36.4-gke.100".into();
 * assert_eq!(request.run()?.kubernetes, Release::V1_36);
 * # Ok::<(), fieldlens::InputError>(())
 * ```
 */
export interface Kubernetes { 
/**
 * As `kubectl version` prints it, or `latest`. One that is not modelled is answered as the
 * nearest, with a caveat.
 */
version?: string | null, 
/**
 * The value of the server's `--feature-gates`, such as `ImageVolume=true`.
 */
featureGates?: string | null, 
/**
 * The value of the server's `--runtime-config`, such as `resource.k8s.io/v1beta2=true`.
 */
runtimeConfig?: string | null, }

/**
 * The findings about a schema.
 */
export interface LintReport { 
/**
 * The texts in the `schema` of their fixes are empty.
 */
findings: Array<Finding>, 
/**
 * One for each of those texts, in order. With none, as in browsers, the texts are whole.
 */
splices: Array<Splice>, }

/**
 * The answer for one schema.
 */
export interface Linted { findings: Array<Finding>, 
/**
 * Whether it cannot be read as a schema, as its one finding says.
 */
isUnusable: boolean, 
/**
 * How many schemas there are in all.
 */
total: number, }

/**
 * One `kubectl get`.
 */
export interface Lookup { apiVersion: string, kind: string, 
/**
 * Whether a CRD defines the kind, and has to be fetched too.
 */
isCustom: boolean, 
/**
 * Empty for that of kubectl's context, or for a kind that has none.
 */
namespace: string, allNamespaces: boolean, names: Array<string>, selector?: string, fieldSelector?: string, }

/**
 * What a manager is taken to be. One that writes in several ways has the first that fits.
 */
export type ManagerRole = "deployer" | "person" | "controller";

/**
 * All that one manager owns in a dump.
 */
export interface ManagerSummary { 
/**
 * The name that it writes under.
 */
manager: string, 
/**
 * What it is taken to be.
 */
role: ManagerRole, 
/**
 * In how many objects it has an entry.
 */
objects: number, 
/**
 * In how many of them that is by server-side apply.
 */
applied: number, 
/**
 * How many fields it owns in them.
 */
fields: number, 
/**
 * How many findings name it among their `owners`.
 */
findings: number, 
/**
 * When it last changed a value.
 */
lastWrite?: string, }

/**
 * Which object something is about.
 */
export interface ObjectName { 
/**
 * As the input has it.
 */
apiVersion: string, 
/**
 * Its kind.
 */
kind: string, 
/**
 * None for an object that names none.
 */
namespace?: string, 
/**
 * Its name.
 */
name: string, }

/**
 * How a manager came to own its fields.
 */
export type Operation = "Apply" | "Update";

/**
 * What goes with a write's body.
 */
export interface Options { manager?: string | null, namespace?: string | null, subresource?: Subresource | null, fieldValidation?: string | null, force: boolean, now: string, }

/**
 * An [`Outcome`], which has either `text` or `status`.
 */
export interface OutcomeReport { text?: string, status?: Status, 
/**
 * What happens to the object as a whole.
 */
effect: WriteEffect, 
/**
 * The minor release that this is the answer of, such as `1.34`.
 */
kubernetes: string, 
/**
 * The server's own warnings, and then the message of each caveat.
 */
warnings: Array<string>, 
/**
 * What the server does not say: above all, each point on which this answer may differ from
 * its own.
 */
caveats: Array<Caveat>, 
/**
 * With `explain`: what the write changes, or would have changed had it not been refused.
 */
changes?: Array<Change>, 
/**
 * The `before` and `after` of each change, as a JSON list of pairs. The changes themselves
 * have `null` for those that there are.
 */
values?: string, 
/**
 * With `explain`: what went wrong or may surprise, the gravest first.
 */
findings?: Array<Finding>, }

/**
 * A field that somebody owns.
 */
export interface OwnedField { 
/**
 * As the server writes paths.
 */
path: string, 
/**
 * In the order of managedFields.
 */
owners: Array<Owner>, }

/**
 * One entry of `metadata.managedFields`, less its fields.
 */
export interface Owner { 
/**
 * The name that the writer gave.
 */
manager: string, 
/**
 * Apply and Update entries of one manager are separate owners.
 */
operation: Operation, 
/**
 * The version that the owned paths are in.
 */
apiVersion: string, 
/**
 * `status`, `scale`, or empty for the main resource.
 */
subresource?: string, 
/**
 * When the owner last changed a value. An applier that never has, has none.
 */
time?: string, }

/**
 * How the command line wants an answer.
 */
export interface Presentation { 
/**
 * Whether the values of Secrets are left as they are.
 */
showSecrets: boolean, 
/**
 * Whether diffs have managedFields.
 */
showManagedFields: boolean, 
/**
 * The form in which each resulting object is wanted, if at all.
 */
objects?: TextFormat, 
/**
 * Whether neither diffs nor changes are shown, so that they need not be worked out.
 */
isBrief?: boolean, }

/**
 * Inputs without their Secret values, and what was done to them.
 */
export interface Redaction { 
/**
 * The inputs, in their order. Text is still text, and a value is still a value.
 */
inputs: Array<Input>, 
/**
 * How many distinct values were replaced.
 */
values: number, 
/**
 * How many stretches of text were left out, for being unreadable and perhaps secret.
 */
withheld: number, 
/**
 * Whether comments or commands were left out, for being near a Secret or quoting a value.
 */
commentsLeftOut: boolean, }

export interface RehearseCall { tool: Tool, manifests: Array<Encoded>, live: Array<Encoded>, previous?: Array<Encoded> | null, schema: Array<Encoded>, release?: string | null, namespace?: string | null, serverSide?: boolean | null, forceConflicts?: boolean | null, takeOwnership?: boolean | null, replace?: boolean | null, prune?: boolean | null, kubernetes: Kubernetes, upgradeTo?: string | null, now: string, explain: boolean, }

/**
 * What a deploy would do.
 */
export interface Rehearsed { 
/**
 * Whether the tool would report success.
 */
ok: boolean, 
/**
 * The release of Kubernetes that this is the answer of.
 */
kubernetes: string, 
/**
 * In the order in which the tool takes them. An object that it comes back to, such as a hook,
 * is here each time.
 */
objects: Array<RehearsedObject>, 
/**
 * About the run as a whole: why it stops, what is destroyed, what is refused, which Pods
 * restart, what stays behind, and what cannot be known. Fields that are overwritten or
 * stay are known only with `explain`.
 */
findings: Array<Finding>, 
/**
 * Each point on which the answer for some object may differ from the server's.
 */
caveats: Array<Caveat>, 
/**
 * With `upgradeTo`: where the deploy ends differently on that release.
 */
upgrade?: Upgrade, }

/**
 * What a deploy would do to one object.
 */
export interface RehearsedObject { 
/**
 * As its manifest has it, or else as the dump does.
 */
apiVersion: string, 
/**
 * Its kind.
 */
kind: string, 
/**
 * None for a kind that is not namespaced.
 */
namespace?: string, 
/**
 * Its name.
 */
name: string, 
/**
 * What happens to it.
 */
effect: DeployEffect, 
/**
 * Whether it is a workload whose controller then replaces its Pods.
 */
restartsPods: boolean, 
/**
 * The object as the cluster has it after the run, if it is there.
 */
object?: KubernetesObject, 
/**
 * Why it is refused.
 */
status?: Status, 
/**
 * With `explain`: what the write changes, or would have changed had it not been refused.
 */
changes?: Array<Change>, 
/**
 * With `explain`: what went wrong or may surprise, the gravest first.
 */
findings?: Array<Finding>, 
/**
 * @internal
 */
text?: string, 
/**
 * @internal
 */
diff?: Diff, }

/**
 * A stretch of an input's text.
 */
export interface Related { 
/**
 * What is there.
 */
message: string, 
/**
 * The input.
 */
input: InputName, 
/**
 * From 1.
 */
line: number, 
/**
 * From 1, in UTF-16 units.
 */
column: number, 
/**
 * The line on which it ends.
 */
endLine: number, 
/**
 * The column just after it.
 */
endColumn: number, 
/**
 * Which of several inputs of that name it is in.
 */
file?: string, 
/**
 * @internal
 */
excerpt?: Excerpt, }

/**
 * The answer for one file.
 */
export interface Replayed { title: string, kubernetes: string, steps: Array<ReplayedStep>, }

/**
 * The answer for one step. What its file leaves out is empty.
 */
export interface ReplayedStep { op: string, manager: string, note: string, result: Written, }

/**
 * What was seen.
 */
export interface Screened { 
/**
 * The positions of the files that cannot be read, or that are no manifests.
 */
leftOut: Array<number>, 
/**
 * Why each of the former cannot.
 */
faults: Array<Finding>, 
/**
 * The objects that are defined twice, and the files that kubectl would not pass over.
 */
findings: Array<Finding>, }

/**
 * What a command takes its files for.
 */
export interface Screening { input: InputName, 
/**
 * What cuts the files into documents, if any tool does.
 */
tool?: Tool | null, 
/**
 * Whether an object that does not say what it is would end the command.
 */
needsTypes: boolean, 
/**
 * Whether the command reports objects that are defined twice by itself.
 */
allowsCopies?: boolean | null, 
/**
 * Whether kubectl is told not to validate strictly.
 */
isLenient?: boolean | null, 
/**
 * For the objects that name none.
 */
namespace?: string | null, presentation: Presentation, }

/**
 * How much a [`Finding`](crate::Finding) matters.
 */
export type Severity = "error" | "warning" | "note";

/**
 * What takes the place of a stretch of the caller's text. Offsets are in UTF-16 units.
 */
export interface Splice { start: number, end: number, text: string, }

/**
 * The API server's answer to a write that it refuses.
 */
export interface Status { 
/**
 * The HTTP status code.
 */
code: number, 
/**
 * `Conflict`, `Invalid`, `BadRequest` and so on. Empty for a 500.
 */
reason?: string, 
/**
 * The server's words.
 */
message: string, 
/**
 * The object and the fields at fault, where the server names them.
 */
details?: StatusDetails, }

/**
 * What a [`Status`] is about. A member that the server leaves out is empty.
 */
export interface StatusDetails { 
/**
 * The object's name.
 */
name?: string, 
/**
 * Its API group.
 */
group?: string, 
/**
 * Its kind, or its resource's plural.
 */
kind?: string, 
/**
 * One for each conflict or invalid field.
 */
causes?: Array<Cause>, }

/**
 * A part of an object that has its own endpoint.
 */
export type Subresource = "status" | "scale";

/**
 * How an object is written as text.
 */
export type TextFormat = "json" | "yaml";

/**
 * What deploys a release.
 */
export type Tool = "helm3" | "helm4" | "argocd" | "flux" | "kubectl";

/**
 * What a deploy would do otherwise on another release.
 */
export interface Upgrade { 
/**
 * Whether the tool would report success there.
 */
ok: boolean, 
/**
 * That release.
 */
kubernetes: string, 
/**
 * Object by object, and for each the gravest first.
 */
differences: Array<UpgradeDifference>, 
/**
 * The findings about the run as a whole that only that release has.
 */
findings: Array<Finding>, 
/**
 * The caveats that only that release has.
 */
caveats: Array<Caveat>, }

/**
 * One point on which an object ends differently on another release.
 */
export interface UpgradeDifference { 
/**
 * The object's kind.
 */
kind: string, 
/**
 * None for a kind that is not namespaced.
 */
namespace?: string, 
/**
 * The object's name.
 */
name: string, 
/**
 * What differs, and so what the two values are.
 */
aspect: Aspect, 
/**
 * The field, as the server writes paths.
 */
path?: string, 
/**
 * The value on the rehearsal's own release, if it has one.
 */
before?: Json, 
/**
 * The value on the other release, if it has one.
 */
after?: Json, }

/**
 * How outcomes are wanted.
 */
export interface Wanted { format: TextFormat, explain: boolean, }

/**
 * A request to change or delete one object, and what came of it.
 */
export interface Write { 
/**
 * Its number among the cluster's writes, from 1.
 */
sequence: number, 
/**
 * When it came.
 */
time: string, 
/**
 * Its `fieldManager`, or else the program in its `User-Agent`.
 */
manager: string, 
/**
 * `apply`, `create`, `update`, `patch` or `delete`.
 */
verb: "apply" | "create" | "update" | "patch" | "delete", 
/**
 * Such as `status` or `scale`.
 */
subresource?: string, 
/**
 * Whether it was only tried, so that its effect was not stored.
 */
dryRun: boolean, 
/**
 * The version that it was sent to.
 */
apiVersion: string, 
/**
 * The object's kind.
 */
kind: string, 
/**
 * None for a kind that is not namespaced.
 */
namespace?: string, 
/**
 * The object's name.
 */
name: string, 
/**
 * What happened to the object. A delete that only marks it is `updated`.
 */
effect: WriteEffect, 
/**
 * Why it was refused.
 */
status?: Status, 
/**
 * The server's own warnings.
 */
warnings: Array<string>, 
/**
 * Each point on which a real server's answer may differ.
 */
caveats: Array<Caveat>, 
/**
 * With `explain`: what it changed, or would have changed had it not been refused.
 */
changes?: Array<Change>, 
/**
 * Any `field-fight`, and with `explain` all else that went wrong or may surprise.
 */
findings: Array<Finding>, 
/**
 * @internal
 */
diff?: Diff, }

export interface WriteCall { method: AnyMethod, body: Encoded, live?: Encoded | null, 
/**
 * The number that it was loaded under.
 */
schema?: number | null, options: Options, kubernetes: Kubernetes, wanted: Wanted, }

/**
 * What a write does to its object as a whole.
 */
export type WriteEffect = "created" | "updated" | "unchanged" | "deleted" | "refused";

/**
 * One write.
 */
export interface Written { 
/**
 * There is none for input about which no server is asked.
 */
effect?: WriteEffect, 
/**
 * The resulting object, if it was asked for.
 */
text?: string, status?: Status, diff?: Diff, changes: Array<Change>, findings: Array<Finding>, }
