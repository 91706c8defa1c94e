// Fetches what the engine asks for from a real cluster.

import { writeFileSync } from "node:fs";
import { Failure } from "./command.js";
import { type Encoded, fileOf, type Lookup } from "./engine.js";
import type { Kubectl } from "./kubectl.js";
import { stderr } from "./terminal.js";

/** After ten requests, one kubectl command sends only five a second. */
const NAMES_AT_ONCE = 10;

const CRDS: Lookup = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  isCustom: false,
  namespace: "",
  allNamespaces: false,
  names: [],
};

interface Endpoint {
  apiVersion: string;
  /** A CRD is named after its kind's plural, which only discovery knows. */
  crd: string;
}

/** What discovery says of a group, or of one of its versions. */
interface Listing {
  versions?: { groupVersion: string }[];
  resources?: { name: string; kind: string }[];
}

/** `Deployment.v1.apps`, which kubectl takes for exactly that kind. */
function resourceOf({ apiVersion, kind }: Lookup): string {
  const [version, group = ""] = apiVersion.split("/").reverse();
  return `${kind}.${version}.${group}`;
}

export function saveDump(file: string, version: string, dump: string): void {
  try {
    // It holds Secrets.
    writeFileSync(file, `# Kubernetes ${version}\n${dump}`, { mode: 0o600 });
  } catch (error) {
    throw new Failure(`The dump could not be saved: ${(error as Error).message}`, { file });
  }
}

/** The version of the cluster that a dump was saved from. */
export function savedVersion(dumps: Encoded[]): string | null {
  const heads = dumps.map(({ bytes }) => Buffer.from(bytes.subarray(0, 100)).toString());
  return heads.map((head) => /^# Kubernetes (v?1\.\d\S*)\r?\n/.exec(head)?.[1]).find(Boolean) ?? null;
}

export class Collector {
  /** Each object as YAML or JSON, in one text for each request. */
  readonly #texts: string[] = [];
  readonly #asked = new Set<string>();
  /** For each custom kind and API version that was asked for, the version in which its objects can be had. */
  readonly #endpoints = new Map<string, Endpoint | undefined>();
  /** A comment for each kind that discovery does not list. The engine reads them at the top of a dump. */
  readonly #unserved: string[] = [];
  /** What kubectl said of each read that was refused. */
  readonly refusals = new Set<string>();

  constructor(readonly kubectl: Kubectl) {}

  get dump(): string {
    return this.#unserved.join("") + this.#texts.join("---\n");
  }

  files(name: string): Encoded[] {
    return this.dump ? [fileOf(name, Buffer.from(this.dump))] : [];
  }

  /** Returns whether any of the lookups was new. */
  async fetch(lookups: Lookup[]): Promise<boolean> {
    const asked = this.#asked.size;
    for (const lookup of lookups) {
      const endpoint = lookup.isCustom ? await this.#endpointOf(lookup) : undefined;
      await this.#fetch({ ...lookup, apiVersion: endpoint?.apiVersion ?? lookup.apiVersion });
      if (endpoint) await this.#fetch({ ...CRDS, names: [endpoint.crd] });
    }
    return this.#asked.size > asked;
  }

  #isNew(...question: unknown[]): boolean {
    const key = JSON.stringify(question);
    return !this.#asked.has(key) && Boolean(this.#asked.add(key));
  }

  async #fetch(lookup: Lookup): Promise<void> {
    const { namespace, allNamespaces, selector, fieldSelector } = lookup;
    const flags = [
      ...["--output=yaml", "--show-managed-fields", "--ignore-not-found"],
      ...(allNamespaces ? ["--all-namespaces"] : namespace ? [`--namespace=${namespace}`] : []),
      ...(selector ? [`--selector=${selector}`] : []),
      ...(fieldSelector ? [`--field-selector=${fieldSelector}`] : []),
    ];
    const resource = resourceOf(lookup);
    // No object can have such a name, and kubectl would take it for a kind and a name.
    const names = lookup.names.filter((name) => !/[/%]|^\.\.?$/.test(name) && this.#isNew(resource, flags, name));
    if (lookup.names.length === 0 && this.#isNew(resource, flags)) await this.#get(flags, [resource]);
    for (let from = 0; from < names.length; from += NAMES_AT_ONCE) {
      await this.#get(flags, [resource, ...names.slice(from, from + NAMES_AT_ONCE)]);
    }
  }

  /** A kind that is not installed yet has no objects. */
  async #get(flags: string[], operands: string[]): Promise<void> {
    stderr.progress(`Fetching ${operands[0]}`);
    const reading = await this.kubectl.get(flags, operands);
    if ("refused" in reading) this.refusals.add(`${operands[0]}: ${reading.refused}`);
    if ("text" in reading && reading.text.trim()) this.#texts.push(reading.text);
  }

  /** Empty for what the cluster does not serve, and nothing if it will not say. */
  async #discover(path: string): Promise<Listing | undefined> {
    if (!/^[a-z0-9][a-z0-9.-]*(\/[a-z0-9]+)?$/.test(path)) return {};
    const reading = await this.kubectl.get([`--raw=/apis/${path}`]);
    if (!("refused" in reading)) return "text" in reading ? JSON.parse(reading.text) : {};
    this.refusals.add(`${path}: ${reading.refused}`);
    return undefined;
  }

  async #endpointOf({ apiVersion, kind }: Lookup): Promise<Endpoint | undefined> {
    const name = `${apiVersion} ${kind}`;
    if (this.#isNew(name)) this.#endpoints.set(name, await this.#search(apiVersion, kind));
    return this.#endpoints.get(name);
  }

  /** Where the cluster lacks the kind in that version, its CRD and its objects may still be there in another. */
  async #search(apiVersion: string, kind: string): Promise<Endpoint | undefined> {
    const [group = "", version] = apiVersion.split("/");
    const find = (listing: Listing | undefined, apiVersion: string): Endpoint | undefined => {
      const plural = listing?.resources?.find((one) => one.kind === kind && !one.name.includes("/"))?.name;
      return plural === undefined ? undefined : { apiVersion, crd: `${plural}.${group}` };
    };
    // Without a group it is the core API's, which the engine knows.
    const listing = version === undefined ? undefined : await this.#discover(apiVersion);
    const own = find(listing, apiVersion);
    if (own || !listing) return own;
    if (!/\s/.test(apiVersion + kind)) this.#unserved.push(`# Not served: ${apiVersion} ${kind}\n`);
    for (const { groupVersion } of (await this.#discover(group))?.versions ?? []) {
      const other = find(await this.#discover(groupVersion), groupVersion);
      if (other) return other;
    }
    return undefined;
  }
}
