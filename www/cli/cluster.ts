// The dump of live objects, and which of them a config is meant for.

import { isDeepStrictEqual } from "node:util";
import { Failure } from "./command.js";
import type { JsonObject } from "./engine.js";
import { type Entry, identityOf, memberAt, textAt, title, typeOf } from "./objects.js";
import { describe, placeIn } from "./place.js";

const namespaceOf = ({ value }: Entry) => textAt(value, "metadata", "namespace");

export class Cluster {
  /** By type and name, then by namespace. */
  readonly #objects = new Map<string, Map<string, Entry>>();
  readonly #types = new Set<string>();
  readonly #namespaces = new Set<string>();

  constructor(entries: Entry[]) {
    for (const entry of entries) {
      const identity = identityOf(entry.value);
      // Left in, it would match nothing, and its config would pass for a new object.
      if (!identity.apiVersion || !identity.kind || !identity.name) {
        const message = "A live object needs `apiVersion`, `kind` and `metadata.name`, each a string.";
        throw new Failure(message, placeIn(entry), "missing-identity");
      }
      const earlier = this.#named(entry.value)?.get(identity.namespace);
      if (earlier && !isDeepStrictEqual(earlier.value, entry.value)) {
        const message = `The live objects have ${title(identity)} twice, and differently. The other is at ${describe(placeIn(earlier))}. Keep one.`;
        throw new Failure(message, placeIn(entry), "several-objects");
      }
      this.store(entry);
      if (identity.namespace) this.#namespaces.add(identity.namespace);
    }
  }

  #named(object: JsonObject, type = typeOf(object)): Map<string, Entry> | undefined {
    return this.#objects.get(`${type}/${textAt(object, "metadata", "name")}`);
  }

  store(entry: Entry): void {
    const [type, named] = [typeOf(entry.value), this.#named(entry.value) ?? new Map<string, Entry>()];
    this.#objects.set(`${type}/${textAt(entry.value, "metadata", "name")}`, named.set(namespaceOf(entry), entry));
    this.#types.add(type);
  }

  /** The objects of a config's type and name, by namespace. A `Scale` does not say of which type its parent is. */
  #candidates({ value }: Entry): Map<string, Entry>[] {
    const types = typeOf(value) === "Scale.autoscaling" ? [...this.#types] : [typeOf(value)];
    return types.flatMap((type) => this.#named(value, type) ?? []);
  }

  /** kubectl would take the namespace from its context, which is not known here. So the dump has to leave no doubt. */
  impliedNamespace(configs: Entry[]): string {
    const unplaced = configs.filter((config) => !namespaceOf(config));
    const matched = new Set(unplaced.flatMap((config) => this.#candidates(config)).flatMap((map) => [...map.keys()]));
    matched.delete("");
    const [first = "default", second] = matched.size > 0 || this.#namespaces.size > 1 ? matched : this.#namespaces;
    if (second === undefined) return first;
    const message = `Some objects name no namespace, and match live ones in both "${first}" and "${second}". Choose with --namespace.`;
    throw new Failure(message, undefined, "several-objects");
  }

  /** A live object with no namespace is cluster-scoped, and the server ignores any that its config names. */
  find(config: Entry, namespace: string): Entry | undefined {
    const all = this.#candidates(config).flatMap(
      (map) => map.get(namespaceOf(config) || namespace) ?? map.get("") ?? [],
    );
    const scalable =
      all.length > 1 ? all.filter(({ value }) => memberAt(value, "spec", "replicas") !== undefined) : all;
    if (all.length === 0 || scalable.length === 1) return scalable[0];
    const titles = all.map(({ value }) => title(identityOf(value))).join(" or ");
    throw new Failure(`This Scale could be for ${titles}. Keep one in --live.`, placeIn(config), "several-objects");
  }
}
