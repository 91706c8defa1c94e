// Writes a `#binary` that holds the wasm, for bundlers, which copy no file into a build for Node.
// Usage: node inline-binary.mjs WASM >MODULE

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const packed = gzipSync(readFileSync(process.argv[2])).toString("base64");
process.stdout.write(`import { gunzipSync } from "node:zlib";
export const binary = () => gunzipSync(Buffer.from("${packed}", "base64"));
`);
