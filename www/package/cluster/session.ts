// One cluster in the engine's memory. It is bundled with `fieldlens`, so that `fieldlens/cluster` shares that engine.

import type * as wasm from "#wasm";
import { call, restarts } from "../engine.js";
import type { ClusterCall, HistoryCall, Write } from "../generated.js";
import { parse } from "../json.js";
import { checkTypes, mustBe, server } from "../options.js";
import { inputs } from "../rehearse.js";
import type { KubernetesObject } from "../types.js";
import { SERVER_OPTIONS, warnOfUnknown } from "../unknown.js";
import { nameFixes } from "../write.js";
import type { ClusterOptions, WriteFilter } from "./types.js";

export interface Head {
  method: string;
  /** The URL's path and query. */
  target: string;
  header(name: string): string | null | undefined;
}

export interface Answer {
  code: number;
  /** Each character of a value is one byte. */
  headers: [string, string][];
  body: Uint8Array<ArrayBuffer>;
  watch: Watch | undefined;
}

export interface Watch {
  /** The next piece of the body, or nothing at its end. Nothing is worked out until it is asked for. */
  next(): Promise<Uint8Array<ArrayBuffer> | undefined>;
  stop(): void;
}

/** The longest that `setTimeout` can wait. */
const MAX_DELAY = 2 ** 31 - 1;

const asBytes = (text: string) => (/[^ -~]/.test(text) ? String.fromCharCode(...new TextEncoder().encode(text)) : text);

function seconds(clock: (() => Date) | undefined): number {
  const now = clock ? clock()?.getTime?.() : Date.now();
  if (!Number.isFinite(now)) throw mustBe("now", "a function that returns a valid Date");
  return Math.floor(now / 1000);
}

function picked(filter: WriteFilter & { explain?: boolean | undefined }): HistoryCall {
  checkTypes(filter, { kind: "string", namespace: "string", name: "string", explain: "boolean" });
  warnOfUnknown(filter, ["kind", "namespace", "name", "since", "explain"]);
  const { kind, namespace, name, since = 0, explain = false } = filter;
  if (!Number.isSafeInteger(since) || since < 0) throw mustBe("since", "the `sequence` of a write");
  return { kind: kind ?? null, namespace: namespace ?? null, name: name ?? null, since, explain };
}

export class Session {
  /** What is to end with it: each watch and each listener. */
  readonly dependents = new Set<() => unknown>();
  /** What waits for the next write. */
  readonly waiting = new Set<() => void>();
  readonly #clock: (() => Date) | undefined;
  readonly #restarts: number;
  #cluster: wasm.Cluster | undefined;

  constructor(open: (engine: typeof wasm, now: number) => wasm.Cluster, clock?: () => Date) {
    const now = seconds(clock);
    this.#cluster = call((engine) => open(engine, now));
    this.#restarts = restarts;
    this.#clock = clock;
  }

  static of(options: ClusterOptions): Session {
    checkTypes(options, { garbageCollection: "boolean" }, { live: "objects" });
    if (options.now != null && typeof options.now !== "function") throw mustBe("now", "a function that returns a Date");
    warnOfUnknown(options, ["objects", "now", "garbageCollection", ...SERVER_OPTIONS]);
    const request: ClusterCall = {
      objects: inputs("objects", options.objects ?? [], "live"),
      kubernetes: server(options),
      garbageCollection: options.garbageCollection ?? false,
    };
    return new Session((engine, now) => engine.Cluster.open(request, now), options.now);
  }

  /** A call whose result is a report. */
  ask<T>(operation: (cluster: wasm.Cluster) => T): T {
    const cluster = this.#cluster;
    if (!cluster) throw new Error("The cluster is closed.");
    if (this.#restarts !== restarts) throw new Error("The cluster is lost: the engine has stopped since it was made.");
    return call(() => operation(cluster));
  }

  /** The same for bytes, which are not to be gone through as a report is. */
  #take<T>(operation: (cluster: wasm.Cluster) => T): T {
    return this.ask((cluster) => {
      const result = operation(cluster);
      return () => result;
    })();
  }

  handle({ method, target, header }: Head, sent: Uint8Array): Answer {
    const lines = [method, target, ...["content-type", "accept", "user-agent"].map((name) => header(name) ?? "")];
    const now = seconds(this.#clock);
    const [code, flat, body, watch] = this.#take((cluster) => cluster.handle(lines.join("\n"), sent, now));
    const headers: Answer["headers"] = [];
    for (let at = 0; at < flat.length; at += 2) headers.push([flat[at] as string, asBytes(flat[at + 1] as string)]);
    if (method !== "GET") for (const wake of this.waiting) wake();
    return { code, headers, body, watch: watch && this.#follow(watch) };
  }

  #follow(watch: wasm.Watch): Watch {
    const start = performance.now();
    let wake: (() => void) | undefined;
    const stop = () => {
      if (this.dependents.delete(stop) && this.#restarts === restarts) watch.free();
      wake?.();
    };
    this.dependents.add(stop);
    const next = async () => {
      while (this.dependents.has(stop)) {
        const elapsed = performance.now() - start;
        const piece = this.#take((cluster) => watch.poll(cluster, elapsed));
        if (!piece) break;
        if (piece.length > 0) return piece;
        await new Promise<void>((resolve) => {
          const delay = watch.due() - elapsed;
          const timer = delay < MAX_DELAY ? setTimeout(() => wake?.(), Math.ceil(delay)) : undefined;
          const resume = () => {
            clearTimeout(timer);
            this.waiting.delete(resume);
            resolve();
          };
          wake = resume;
          this.waiting.add(resume);
        });
      }
      return void stop();
    };
    return { next, stop };
  }

  objects(): KubernetesObject[] {
    return parse(this.ask((cluster) => cluster.objects())) as KubernetesObject[];
  }

  history(options: WriteFilter = {}): Write[] {
    const wanted = picked(options);
    const writes = this.ask((cluster) => cluster.history(wanted));
    for (const { findings } of writes) nameFixes(findings);
    return writes;
  }

  scenario(filter: WriteFilter): string | undefined {
    const wanted = picked(filter);
    return this.ask((cluster) => cluster.scenario(wanted));
  }

  async close(): Promise<void> {
    const endings = Array.from(this.dependents, (end) => end());
    if (this.#restarts === restarts) this.#cluster?.free();
    this.#cluster = undefined;
    await Promise.all(endings);
  }
}
