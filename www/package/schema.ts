import { call, Evicted } from "./engine.js";
import { encode, type Source, toSource } from "./source.js";
import type { Input } from "./types.js";

let nextId = 0;

/** The key of a schema's sources. It is the same in the `import` and `require` copies of the package. */
const SOURCES = Symbol.for("fieldlens.schema.sources");

/** A parsed schema, to be used in many requests. It needs no freeing. */
export class Schema {
  readonly #id = nextId++;
  readonly #sources: readonly Source[];

  private constructor(sources: readonly Source[]) {
    this.#sources = sources;
    Object.defineProperty(this, SOURCES, { value: sources });
    this.#load();
  }

  #load(): void {
    call((engine) => engine.loadSchema(this.#id, this.#sources.map(encode)));
  }

  /** The schema that a request last gave as plain input, so that a loop that keeps giving it parses it once. */
  static #recent: Schema | undefined;

  /** @internal */
  static sourcesOf(input: Schema | Input | readonly Input[]): readonly Source[] {
    return (Array.isArray(input) ? input : [input]).flatMap(
      (one): readonly Source[] => one?.[SOURCES] ?? [toSource(one, "schema")],
    );
  }

  /** @internal */
  static from(input: Schema | Input | readonly Input[]): Schema {
    if (input instanceof Schema) return input;
    const sources = Schema.sourcesOf(input);
    const known = Schema.#recent === undefined ? [] : Schema.#recent.#sources;
    const isKnown = (source: Source, index: number) =>
      source.text === known[index]?.text && source.isJson === known[index].isJson;
    if (!Schema.#recent || sources.length !== known.length || !sources.every(isKnown))
      Schema.#recent = new Schema(sources);
    return Schema.#recent;
  }

  /** @internal Makes a call with a schema's number. The schema is loaded again if the engine's cache has dropped it. */
  static with<T>(input: Schema | Input | readonly Input[], send: (schema: number) => T): T {
    const schema = Schema.from(input);
    try {
      return send(schema.#id);
    } catch (error) {
      if (!(error instanceof Evicted)) throw error;
      schema.#load();
      return send(schema.#id);
    }
  }

  /** @internal The same, for a call that needs no schema. */
  static withAny<T>(
    input: Schema | Input | readonly Input[] | null | undefined,
    send: (schema: number | null) => T,
  ): T {
    return input === undefined || input === null ? send(null) : Schema.with(input, send);
  }
}
