// Fetches what the engine asks for from a real cluster.

import { writeFileSync } from "node:fs";
import { Failure } from "./command.js";
import { type Encoded, fileOf, type Lookup } from "./engine.js";
import type { Kubectl } from "./kubectl.js";
import { stderr } from "./terminal.js";

/** Few enough for any system's limit on a command's length. */
const NAMES_AT_ONCE = 100;

const CRDS: Lookup = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  isCustom: false,
  namespace: "",
  allNamespaces: false,
  names: [],
};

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

export class Collector {
  /** Each object as YAML or JSON, in one text for each request. */
  readonly #texts: string[] = [];
  readonly #asked = new Set<string>();
  /** What kubectl said of each read that was refused. */
  readonly refusals = new Set<string>();

  constructor(readonly kubectl: Kubectl) {}

  get dump(): string {
    return this.#texts.join("---\n");
  }

  files(name: string): Encoded[] {
    return this.#texts.length > 0 ? [fileOf(name, Buffer.from(this.dump))] : [];
  }

  /** Returns whether any of the lookups was new. */
  async fetch(lookups: Lookup[]): Promise<boolean> {
    const asked = this.#asked.size;
    for (const lookup of lookups) {
      await this.#fetch(lookup);
      if (lookup.isCustom && this.#isNew(lookup.apiVersion, lookup.kind)) await this.#fetchCrd(lookup);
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
    if ("refused" in reading) this.refusals.add(reading.refused);
    if ("text" in reading && reading.text.trim()) this.#texts.push(reading.text);
  }

  /** A CRD is named after its kind's plural, which only discovery knows. */
  async #fetchCrd({ apiVersion, kind }: Lookup): Promise<void> {
    const [, group] = /^([a-z0-9][a-z0-9.-]*)\/[a-z0-9]+$/.exec(apiVersion) ?? [];
    const discovery = group === undefined ? undefined : await this.kubectl.get([`--raw=/apis/${apiVersion}`]);
    if (discovery && "refused" in discovery) this.refusals.add(discovery.refused);
    if (!discovery || !("text" in discovery)) return;
    const resources: { name: string; kind: string }[] = JSON.parse(discovery.text).resources ?? [];
    const plural = resources.find((resource) => resource.kind === kind && !resource.name.includes("/"))?.name;
    if (plural) await this.#fetch({ ...CRDS, names: [`${plural}.${group}`] });
  }
}
