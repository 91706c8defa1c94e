// Which schema each object gets.

import { Failure } from "./command.js";
import { InputError, loadSchema, type Schema } from "./engine.js";
import { type Entry, inputOf, textAt, typeOf } from "./objects.js";
import { placeIn } from "./place.js";

export interface Choice {
  schema?: Schema;
  /** Where findings about the schema point. */
  entry?: Entry | undefined;
}

/** A fault is reported in the first entry that has one. */
export function load(entries: Entry[]): Schema {
  try {
    return loadSchema(entries.map(inputOf));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (entries.length > 1) for (const entry of entries) load([entry]);
    throw new Failure(error.detail, entries[0] && placeIn(entries[0], error), error.code);
  }
}

/** The schemas among some objects. If there are none, the engine says what the objects are instead. */
export function onlySchemas(entries: Entry[]): Entry[] {
  const schemas = entries.filter((entry) => entry.isSchema);
  if (schemas.length === 0 && entries.length > 0) load(entries.slice(0, 1));
  return schemas;
}

const isCrd = (entry: Entry) => entry.isSchema && entry.value.kind === "CustomResourceDefinition";
const isOpenApi = ({ value }: Entry) => "openapi" in value || "swagger" in value;

/** Each CRD is loaded alone, and only if an object needs it: a dump may hold hundreds. */
export class Schemas {
  readonly #crds = new Map<string, Entry>();
  readonly #documents: Entry[];
  readonly #choices = new Map<string, Choice>();
  readonly #general: { builtIn?: Choice; custom?: Choice } = {};

  /** `given` is what `--schema` named. Among `candidates`, the last CRD of a kind counts. */
  constructor(given: Entry[], candidates: Entry[]) {
    this.#documents = onlySchemas(given).filter((entry) => !isCrd(entry));
    for (const crd of candidates.filter(isCrd)) {
      this.#crds.set(`${textAt(crd.value, "spec", "names", "kind")}.${textAt(crd.value, "spec", "group")}`, crd);
    }
  }

  /** Calls `use` with the object's schema, or with none if that turns out to be about other kinds. */
  with<T>(object: Entry, use: (choice: Choice) => T): T {
    const type = typeOf(object.value);
    const choice = this.#choices.get(type) ?? this.#choose(object);
    this.#choices.set(type, choice);
    try {
      return use(choice);
    } catch (error) {
      if (!(error instanceof InputError && error.code === "kind-not-in-schema" && choice.schema)) throw error;
      this.#choices.set(type, {});
      return use({});
    }
  }

  #choose({ value, isBuiltIn }: Entry): Choice {
    const choice = (entries: Entry[]): Choice =>
      entries.length === 0 ? {} : { schema: load(entries), entry: entries.length === 1 ? entries[0] : undefined };
    const crd = this.#crds.get(typeOf(value));
    if (crd) return choice([crd]);
    // A schema that names no kind fits any, and is surely not meant for the Deployments of the same chart.
    if (isBuiltIn) this.#general.builtIn ??= choice(this.#documents.filter(isOpenApi));
    else this.#general.custom ??= choice(this.#documents);
    return this.#general[isBuiltIn ? "builtIn" : "custom"] ?? {};
  }
}
