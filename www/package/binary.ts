// The wasm for Node, as a file beside the script. tools/package.sh gives bundlers a `#binary` that holds it instead.

import { readFileSync } from "node:fs";

export const binary = (): BufferSource => readFileSync(new URL("./fieldlens-node.wasm", import.meta.url));
