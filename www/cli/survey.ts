// Fetches all objects of a real cluster, kind by kind.

import { Failure } from "./command.js";
import { type Encoded, fileOf } from "./engine.js";
import type { Kubectl } from "./kubectl.js";
import { stderr } from "./terminal.js";

/** A resource, as discovery describes it. */
interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
  verbs?: string[];
  group: string;
  version: string;
}

export interface Scope {
  /** Only the objects in this namespace. */
  namespace: string | undefined;
  /** Only these kinds, each by its name or its plural, with or without its group. */
  kinds: string[];
}

const AT_ONCE = 4;
const CRDS = "customresourcedefinitions";

/** Events and Helm's records are many and large, and have one writer each. */
const isEvents = ({ name, group }: Resource) => name === "events" && ["", "events.k8s.io"].includes(group);
const NO_RELEASES = "--field-selector=type!=helm.sh/release.v1";

async function inTurns<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let from = 0; from < items.length; from += AT_ONCE) {
    results.push(...(await Promise.all(items.slice(from, from + AT_ONCE).map(work))));
  }
  return results;
}

function isCalled({ name, kind, group }: Resource, given: string): boolean {
  return [name, kind, `${name}.${group}`, `${kind}.${group}`].some((one) => one.toLowerCase() === given.toLowerCase());
}

export class Survey {
  /** What kubectl said of each read that failed. */
  readonly refusals: string[] = [];
  /** The objects of each resource that has any, as YAML. */
  readonly #lists: { name: string; text: string }[] = [];

  constructor(readonly kubectl: Kubectl) {}

  get dump(): string {
    return this.#lists.map(({ text }) => text).join("---\n");
  }

  /** One for each resource, since the engine's limit is for each file. */
  get files(): Encoded[] {
    return this.#lists.map(({ name, text }) => fileOf(`<cluster>/${name}`, Buffer.from(text)));
  }

  async fetch({ namespace, kinds }: Scope): Promise<void> {
    const all = await this.#discover();
    const unknown = kinds.find((given) => !all.some((resource) => isCalled(resource, given)));
    if (unknown !== undefined) throw new Failure(`The cluster has no kind "${unknown}".`);
    const isWanted = (resource: Resource) =>
      kinds.length > 0
        ? kinds.some((given) => isCalled(resource, given))
        : !isEvents(resource) && (resource.namespaced || namespace === undefined);
    const wanted = all.filter((resource) => resource.name === CRDS || isWanted(resource));
    const lists = await inTurns(wanted, async ({ name, version, group }) => {
      stderr.progress(`Fetching ${name}`);
      const flags = [
        ...["--output=yaml", "--show-managed-fields", "--ignore-not-found"],
        namespace === undefined ? "--all-namespaces" : `--namespace=${namespace}`,
        ...(name === "secrets" && group === "" ? [NO_RELEASES] : []),
      ];
      return { name: group ? `${name}.${group}` : name, text: await this.#get(flags, [`${name}.${version}.${group}`]) };
    });
    this.#lists.push(...lists.filter(({ text }) => text.trim()));
  }

  /** Each resource that can be listed and has owners, in its group's most preferred version that has it. */
  async #discover(): Promise<Resource[]> {
    const listing = await this.kubectl.get(["--raw=/apis"]);
    if (!("text" in listing)) throw new Failure(`The cluster does not list its APIs: ${Object.values(listing)}`);
    const groups: { name: string; versions: { version: string }[] }[] = JSON.parse(listing.text).groups ?? [];
    const apis = [
      { group: "", version: "v1" },
      ...groups.flatMap(({ name, versions }) => versions.map(({ version }) => ({ group: name, version }))),
    ];
    const described = await inTurns(apis, async (api): Promise<Resource[]> => {
      const text = await this.#get([api.group ? `--raw=/apis/${api.group}/${api.version}` : "--raw=/api/v1"]);
      return (JSON.parse(text || "{}").resources ?? []).map((resource: Resource) => ({ ...resource, ...api }));
    });
    const found = new Map<string, Resource>();
    for (const resource of described.flat()) {
      const key = `${resource.name}.${resource.group}`;
      const isStored = ["list", "patch"].every((verb) => resource.verbs?.includes(verb));
      if (isStored && !resource.name.includes("/") && !found.has(key)) found.set(key, resource);
    }
    return [...found.values()];
  }

  /** One API that is down, or one conversion webhook, does not stop the rest. */
  async #get(flags: string[], operands: string[] = []): Promise<string> {
    const reading = await this.kubectl.get(flags, operands).catch((error: Failure) => ({ refused: error.message }));
    if ("refused" in reading) this.refusals.push(`${operands[0] ?? flags[0]}: ${reading.refused}`);
    return "text" in reading ? reading.text : "";
  }
}
