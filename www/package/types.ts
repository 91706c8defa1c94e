// What callers hand in, and how outcomes are put together. The parts of an answer are generated from the Rust types.

import type { Amendment, Difference, OutcomeReport, Related, Status, Tool } from "./generated.js";
import type { Schema } from "./schema.js";

export type {
  Aspect,
  Audited,
  Caveat,
  Change,
  DeployEffect,
  Difference,
  Finding,
  Fix,
  InputName,
  ManagerRole,
  ManagerSummary,
  ObjectName,
  OwnedField,
  Owner,
  Redaction,
  Rehearsed,
  RehearsedObject,
  Status,
  Tool,
  Upgrade,
  UpgradeDifference,
  WriteEffect as Effect,
} from "./generated.js";

/** YAML or JSON, as pasted, as a file's bytes, or already parsed. */
export type Input = string | Uint8Array | object;

/**
 * The engine's wasm, or a promise of it: its URL or under Node its path, a `Response`, its bytes, or a
 * `WebAssembly.Module`. Those types are not named, since a program may have neither the DOM's nor Node's.
 */
export type Wasm = string | object;

/** A parsed value. An integer beyond 2^53 is a `bigint`. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;

/** A parsed map. */
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** A Kubernetes object. */
export type KubernetesObject = JsonObject & {
  apiVersion: string;
  kind: string;
  metadata: JsonObject & { name?: string; namespace?: string; resourceVersion?: string };
};

/** How an outcome holds its object: parsed in `object`, or as `text`. */
export type Format = "object" | "json" | "yaml";

/** The API server to answer as. */
export interface Server {
  /** Its version as `kubectl version` prints it, or `latest`. It defaults to 1.34, or for `rehearse` to the newest. */
  kubernetes?: string | undefined;
  /** The value of its `--feature-gates`, such as `ImageVolume=true`. */
  featureGates?: string | undefined;
  /** The value of its `--runtime-config`, such as `resource.k8s.io/v1beta2=true`. */
  runtimeConfig?: string | undefined;
}

/** What every write has in common. */
export interface Request<F extends Format = Format> extends Server {
  /** With none, a built-in kind has its own type, and any other gets deduced types and a warning. */
  schema?: Schema | Input | readonly Input[] | undefined;
  /** The object as the cluster has it, managedFields included. With none, it does not exist yet. */
  live?: Input | null | undefined;
  /** The field manager's name. `apply` needs one, and kubectl's methods default to kubectl's own. */
  manager?: string | undefined;
  /** Used where neither the live object nor the body names one. It defaults to `default`. */
  namespace?: string | undefined;
  /** The endpoint, if it is not the main one. A scale write's body is a `Scale`, and its outcome the whole parent. */
  subresource?: "status" | "scale" | undefined;
  /** What to do about unknown and duplicate fields. It defaults to `Warn`, or for kubectl's methods to `Strict`. */
  fieldValidation?: "Ignore" | "Warn" | "Strict" | undefined;
  /** Whether an apply takes fields from their owners instead of conflicting. */
  force?: boolean | undefined;
  /** The time of the write, in RFC 3339. It defaults to the clock. */
  now?: string | Date | undefined;
  /** It defaults to `object`. */
  format?: F | undefined;
  /** Whether to add `changes` and `findings` to the outcome. */
  explain?: boolean | undefined;
}

/** What the API server would do. A refusal is an outcome too. `T` is the type of the object, for a caller that knows it. */
export type Outcome<F extends Format = "object", T = KubernetesObject> = (
  | (F extends "object" ? { ok: true; object: T } : { ok: true; text: string })
  | { ok: false; status: Status }
) &
  Pick<OutcomeReport, "warnings" | "changes" | "findings"> &
  Partial<Pick<OutcomeReport, "effect" | "kubernetes" | "caveats">>;

/** An outcome that fieldlens has worked out. One that a program makes up may leave out these three members. */
export type Answer<F extends Format = "object", T = KubernetesObject> = Outcome<F, T> &
  Pick<OutcomeReport, "effect" | "kubernetes" | "caveats">;

/** A function that makes one write. Its type argument is that of the object, as in `apply<Deployment>(…)`, or the format. */
export interface Write<Body> {
  <T extends object = KubernetesObject>(request: Request<"object"> & Body): Answer<"object", T>;
  <F extends Format = "object", T extends object = KubernetesObject>(request: Request<F> & Body): Answer<F, T>;
}

/** A stretch of an input's text. Lines and columns count from 1, and columns in UTF-16 units. */
export interface Place extends Omit<Related, "message"> {}

/** What a fix changes. Retry with `{ ...request, ...fix.request }`. An input that was text is edited in place. */
export interface FixRequest extends Omit<Amendment, "method" | "schema" | "dump"> {
  schema?: Input | Input[];
  type?: PatchType;
}

/** JSON merge patch (RFC 7386), JSON patch (RFC 6902), or the strategic merge patch of built-in kinds. */
export type PatchType = "merge" | "json" | "strategic";

/** The ways in which `compare` sends a manifest. `apply` is server-side, and `kubectlApply` client-side. */
export type Method = "apply" | "kubectlApply" | "strategicPatch" | "mergePatch" | "kubectlReplace";

/** What each method would make of one manifest. */
export interface Comparison<F extends Format = "object"> {
  outcomes: Record<Method, Outcome<F>>;
  /** The fields on which the accepted methods disagree, but for managedFields and the last-applied annotation. */
  differences: Difference[];
}

/** A live object to look at. */
export interface Inspection extends Server {
  live: Input;
  /** It tells list items apart. Built-in kinds need none. */
  schema?: Schema | Input | readonly Input[] | undefined;
}

/** A dump to be audited. */
export interface Audit extends Server {
  /** The objects, with their managedFields. The CRDs among them are those that are installed. */
  live: Input | readonly Input[];
  /** What is deployed next. They tell a change that a deploy will undo from one that it will leave. */
  manifests?: Input | readonly Input[] | null | undefined;
  /** CRDs and other schemas. A CRD here or in the manifests is about to replace the dump's. */
  schema?: Schema | Input | readonly Input[] | undefined;
  /** For the manifests that name none. It defaults to that of their live objects. */
  namespace?: string | undefined;
}

/** A deploy to be tried. */
export interface Rehearsal extends Server {
  tool: Tool;
  /** As rendered: what the tool adds by itself is not in them. */
  manifests: Input | readonly Input[];
  /** A dump of the cluster. It may hold CRDs, Helm's release Secrets, an Application or a Kustomization. */
  live?: Input | readonly Input[] | null | undefined;
  /** What was deployed last, where the dump does not say. */
  previous?: Input | null | undefined;
  /** CRDs and other schemas, besides those in the dump and the manifests. */
  schema?: Schema | Input | readonly Input[] | undefined;
  /** The name of the Helm release, the Argo CD application or the Flux Kustomization. */
  release?: string | undefined;
  /** For the manifests that name none. It defaults to that of their live objects. */
  namespace?: string | undefined;
  /** Whether the tool applies on the server. Like each of the next four, it defaults to what the tool's settings say. */
  serverSide?: boolean | undefined;
  /** Whether the tool's applies take fields from their owners. */
  forceConflicts?: boolean | undefined;
  /** Whether Helm adopts objects that are not its own. */
  takeOwnership?: boolean | undefined;
  /** Whether the tool replaces each object whole. */
  replace?: boolean | undefined;
  /** Whether the tool deletes what the manifests no longer have. */
  prune?: boolean | undefined;
  /** Another version, on which to try the same deploy to the same objects as well. The answer then has `upgrade`. */
  upgradeTo?: string | undefined;
  /** The time of the deploy, in RFC 3339. It defaults to the clock. */
  now?: string | Date | undefined;
  /** Whether to add `changes` and `findings` to each object. */
  explain?: boolean | undefined;
}
