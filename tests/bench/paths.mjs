import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const HERE = fileURLToPath(new URL(".", import.meta.url));
export const ROOT = join(HERE, "../..");

/** Everything that the benchmark builds or fetches. */
export const WORK = join(ROOT, "target/bench");
