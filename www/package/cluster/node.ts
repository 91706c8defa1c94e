import { create } from "./create.js";
import { listen } from "./listen.js";
import type { Cluster, ClusterOptions } from "./types.js";

/** See browser.ts, which the published types come from. */
export function createCluster(options: ClusterOptions = {}): Promise<Cluster> {
  return create(options, listen);
}
