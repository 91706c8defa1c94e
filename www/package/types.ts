import type { Schema } from "./schema.js";

/** YAML or JSON, as pasted, as a file's bytes, or already parsed. */
export type Input = string | Uint8Array | object;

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

/** Which of a call's inputs something is in. `input` is the argument of `read`, and `request` an option. */
export type InputName = "schema" | "live" | "config" | "object" | "patch" | "scenario" | "input" | "request";

/** How an outcome holds its object: parsed in `object`, or as `text`. */
export type Format = "object" | "json" | "yaml";

/** What every write has in common. */
export interface Request<F extends Format = Format> {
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

/** What the API server would do. A refusal is an outcome too. */
export type Outcome<F extends Format = "object"> = (
  | (F extends "object" ? { ok: true; object: KubernetesObject } : { ok: true; text: string })
  | { ok: false; status: Status }
) & {
  /** The server's warnings about fields, and each point on which this answer may differ from the server's. */
  warnings: string[];
  /** With `explain`: what the write changes, or would have changed had it not been refused. */
  changes?: Change[];
  /** With `explain`: what went wrong or may surprise, the gravest first. */
  findings?: Finding[];
};

/** The server's `metav1.Status`. */
export interface Status {
  /** The HTTP status code. */
  code: number;
  /** `Conflict`, `Invalid`, `BadRequest` and so on. A 500 has none. */
  reason?: string;
  /** The server's words. */
  message: string;
  /** The object, and each conflict or invalid field. */
  details?: {
    name?: string;
    group?: string;
    kind?: string;
    causes?: { reason: string; message: string; field: string }[];
  };
}

/** One entry of `metadata.managedFields`, less its fields. */
export interface Owner {
  manager: string;
  /** A manager's Apply and Update entries are separate owners. */
  operation: "Apply" | "Update";
  /** The version that the owned paths are in. */
  apiVersion: string;
  subresource?: string;
  /** When it last changed a value. An applier that never has, has none. */
  time?: string;
}

/** A field that somebody owns. */
export interface OwnedField {
  /** As the server writes paths: `.spec.containers[name="web"].image`. */
  path: string;
  owners: Owner[];
}

/** What a write does to one field or its owners, or leaves undone, and why. */
export interface Change {
  path: string;
  /** `kept` is a field that the config no longer has, and that stays all the same. Later releases may add more. */
  effect: "added" | "changed" | "removed" | "reset" | "taken-over" | "shared" | "kept" | (string & {});
  /** A stable name for why, such as `pruned`. `docs/findings.md` lists them. */
  reason: string;
  /** Both, in plain words. */
  message: string;
  before?: Json;
  after?: Json;
  ownersBefore: Owner[];
  ownersAfter: Owner[];
}

/** A stretch of an input's text. Lines and columns count from 1, and columns in UTF-16 units. */
export interface Place {
  input: InputName;
  line: number;
  column: number;
  endLine: number;
  /** Just after the last character. */
  endColumn: number;
}

/** Something that went wrong or may surprise. It has a place if its input was text. */
export interface Finding extends Partial<Place> {
  /** A stable name, such as `conflict`. `docs/findings.md` lists them. */
  code: string;
  severity: "error" | "warning" | "note";
  /** What happened, why, and what to do. */
  message: string;
  path?: string;
  /** Other places that take part, such as the first of two duplicates. */
  related?: (Place & { message: string })[];
  /** Who holds the field. */
  owners?: Owner[];
  /** The value that the object has. */
  current?: Json;
  /** The value that the write asks for. */
  wanted?: Json;
  /** Stable names for what is not obvious about a conflict, such as `normalized` or `atomic`. */
  causes?: string[];
  /** Ways out, each of which has been tried. The likeliest comes first. */
  fixes: Fix[];
}

/** A change to a request after which its finding is gone. Retry with `{ ...request, ...fix.request }`. */
export interface Fix {
  title: string;
  /** An input that was text is edited in place, and stays text. */
  request: {
    config?: Input;
    object?: Input;
    patch?: Input;
    type?: PatchType;
    live?: Input;
    schema?: Input | Input[];
    force?: boolean;
    serverSide?: boolean;
    manager?: string;
  };
  /** For a repair of the live object, the shell command that makes it on the cluster. */
  command?: string;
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

/** A field that the methods leave with different values. */
export interface Difference {
  path: string;
  /** Which methods keep, change, add or lose it, in plain words. */
  message: string;
  /** Its value in the live object. */
  before?: Json;
  /** Its value after each method that leaves it one. */
  values: Partial<Record<Method, Json>>;
  /** The methods after which it is missing, though the live object or the manifest has it. */
  lostBy: Method[];
}

/** A live object to look at. */
export interface Inspection {
  live: Input;
  /** It tells list items apart. Built-in kinds need none. */
  schema?: Schema | Input | readonly Input[] | undefined;
}
