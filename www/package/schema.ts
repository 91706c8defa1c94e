import * as engine from "./engine.js";
import { toSource } from "./source.js";
import type { Input } from "./types.js";

let nextId = 0;

/** The key of a schema's sources. It is the same in the `import` and `require` copies of the package. */
const SOURCES = Symbol.for("fieldlens.schema.sources");

/** A parsed schema, to be used in many requests. It needs no freeing. */
export class Schema {
  readonly #id = nextId++;
  readonly #sources: readonly engine.Source[];

  private constructor(sources: readonly engine.Source[]) {
    this.#sources = sources;
    Object.defineProperty(this, SOURCES, { value: sources });
    engine.loadSchema(this.#id, sources);
  }

  /** The schema that a request last gave as plain input, so that a loop that keeps giving it parses it once. */
  static #recent: Schema | undefined;

  /** @internal */
  static from(input: Schema | Input | readonly Input[]): Schema {
    if (input instanceof Schema) return input;
    const sources = (Array.isArray(input) ? input : [input]).flatMap(
      (one): readonly engine.Source[] => one?.[SOURCES] ?? [toSource(one, "schema")],
    );
    const known = Schema.#recent === undefined ? [] : Schema.#recent.#sources;
    const isKnown = (source: engine.Source, index: number) =>
      source.text === known[index]?.text && source.isJson === known[index].isJson;
    if (!Schema.#recent || sources.length !== known.length || !sources.every(isKnown))
      Schema.#recent = new Schema(sources);
    return Schema.#recent;
  }

  /** @internal Makes a call with a schema, which is loaded again if the engine's cache has dropped it. */
  static call(
    input: Schema | Input | readonly Input[] | null | undefined,
    ...[operation, options, live, body]: Parameters<typeof engine.call>
  ): engine.Reply {
    if (input === undefined || input === null) return engine.call(operation, options, live, body);
    const schema = Schema.from(input);
    const send = () => engine.call(operation, { ...options, schema: schema.#id }, live, body);
    try {
      return send();
    } catch (error) {
      if (!(error instanceof engine.Evicted)) throw error;
      engine.loadSchema(schema.#id, schema.#sources);
      return send();
    }
  }
}
