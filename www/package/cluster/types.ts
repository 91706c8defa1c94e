import type { Write } from "../generated.js";
import type { Input, KubernetesObject, Server } from "../types.js";

export type { Write };

/** With no `kubernetes`, a cluster is of the newest release. */
export interface ClusterOptions extends Server {
  /** Objects that are there from the start, such as a dump or a test's CRDs. Their namespaces are there too. */
  objects?: Input | readonly Input[] | undefined;
  /** The clock, which is read once for each request. */
  now?: (() => Date) | undefined;
  /** Whether an object goes when its owners have gone, and a Namespace's contents go with it. */
  garbageCollection?: boolean | undefined;
}

/** Picks writes. A member that is left out picks them all. */
export interface WriteFilter {
  kind?: string | undefined;
  namespace?: string | undefined;
  name?: string | undefined;
  /** Only those after the write with this `sequence`. */
  since?: number | undefined;
}

export interface ListenOptions {
  /** On 127.0.0.1. The default is any free one. */
  port?: number | undefined;
}

export interface Listener {
  /** Such as `https://127.0.0.1:40123`. */
  url: string;
  /** The text of a kubeconfig. Whoever has it can read every Secret of the cluster. */
  kubeconfig: string;
  /** The bearer token in it. */
  token: string;
  /** The certificate in it, as PEM. */
  ca: string;
  /** Stops listening, and drops every connection. The cluster stays. */
  close(): Promise<void>;
}

/** A Kubernetes API server with its storage, in memory. */
export interface Cluster {
  /** Sends a request. Only the URL's path and query count. */
  fetch: typeof fetch;
  /** Under Node, serves the cluster on loopback, to those who have the kubeconfig. */
  listen(options?: ListenOptions): Promise<Listener>;
  /** Every object, by group, kind, name and namespace. */
  objects(): KubernetesObject[];
  /** The latest writes, oldest first, refused ones and dry runs among them. */
  history(options?: WriteFilter & { explain?: boolean | undefined }): Write[];
  /** The writes to the last object that the filter picks, as a scenario file. Secrets' values are in it. */
  scenario(filter: WriteFilter): string | undefined;
  /** Ends its watches and listeners, and gives its memory back. */
  close(): Promise<void>;
}
