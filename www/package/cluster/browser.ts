import { create } from "./create.js";
import type { Cluster, ClusterOptions } from "./types.js";

export type * from "./types.js";

/** A new cluster, which shares nothing with any other. It starts the engine if that is not running yet. */
export function createCluster(options: ClusterOptions = {}): Promise<Cluster> {
  return create(options, () => Promise.reject(new Error("`listen` needs Node. In a browser, use `fetch`.")));
}
