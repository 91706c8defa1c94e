// The objects in the user's files.

import { isDeepStrictEqual } from "node:util";
import { Failure } from "./command.js";
import { type Input, InputError, type Json, type JsonObject, type Piece, read, split } from "./engine.js";
import { readFiles } from "./files.js";
import { failureInFile } from "./place.js";

/** An object, and where it came from. */
export interface Entry extends Piece {
  file: string;
}

/** What the object leaves out is empty. */
export interface Identity {
  apiVersion: string;
  kind: string;
  namespace: string;
  name: string;
}

export async function readEntries(paths: string[], isRecursive: boolean, showSecrets: boolean): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const file of readFiles(paths, isRecursive)) {
    try {
      for (const piece of split(file.text)) entries.push({ ...piece, file: file.name });
    } catch (error) {
      throw error instanceof InputError ? failureInFile(error, file, showSecrets) : error;
    }
  }
  return entries;
}

/** An empty input most often means that the command before the pipe has failed, so it must not pass for success. */
export function nonEmpty(entries: Entry[], paths: string[]): Entry[] {
  if (entries.length > 0) return entries;
  const names = paths.map((path) => (path === "-" ? "standard input" : path));
  throw new Failure(`There is no object in ${names.join(" or ")}.`, undefined, "empty-input");
}

const standsAlone = new WeakMap<Entry, boolean>();

/** The object's own text and its place, unless that text uses an anchor outside it or leaves its kind to its list. */
export function cutOf(entry: Entry): Piece["cut"] {
  if (entry.cut && !standsAlone.has(entry)) {
    standsAlone.set(entry, isDeepStrictEqual(objectsIn(entry.cut[0]), [entry.value]));
  }
  return standsAlone.get(entry) ? entry.cut : null;
}

/** There are none in what cannot be read. */
export function objectsIn(input: Json | undefined): JsonObject[] {
  try {
    return typeof input === "string" || isMap(input) ? read(input).objects : [];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Text where there is some, since findings can point into it. */
export function inputOf(entry: Entry): Input {
  return cutOf(entry)?.[0] ?? entry.value;
}

export function isMap(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function memberAt(value: Json | undefined, ...keys: string[]): Json | undefined {
  return keys.reduce((parent, key) => (isMap(parent) ? parent[key] : undefined), value);
}

export function textAt(value: Json | undefined, ...keys: string[]): string {
  const member = memberAt(value, ...keys);
  return typeof member === "string" ? member : "";
}

export function identityOf(object: JsonObject): Identity {
  return {
    apiVersion: textAt(object, "apiVersion"),
    kind: textAt(object, "kind"),
    namespace: textAt(object, "metadata", "namespace"),
    name: textAt(object, "metadata", "name"),
  };
}

/** The kind and its group, whatever the version: `Deployment.apps`. */
export function typeOf(object: JsonObject): string {
  const apiVersion = textAt(object, "apiVersion");
  return `${textAt(object, "kind")}.${apiVersion.slice(0, Math.max(apiVersion.indexOf("/"), 0))}`;
}

/** `Deployment prod/web`. */
export function title({ kind, namespace, name }: Identity): string {
  return `${kind || "(no kind)"} ${namespace && `${namespace}/`}${name || "(no name)"}`;
}
