// Packs the built site into one HTML file. Usage: node pack-page.mjs SITE <UNPACK_SCRIPT >PAGE

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";

const site = process.argv[2];
const script = await text(process.stdin);
const names = readdirSync(site, { recursive: true })
  .filter((name) => statSync(join(site, name)).isFile() && !["index.html", "embed.js"].includes(name))
  .sort();
const files = names.map((name) => [name, gzipSync(readFileSync(join(site, name)), { level: 9 }).toString("base64")]);

const hash = createHash("sha256").update(script).digest("base64");
const packed = `<script type="application/json" id="packed">${JSON.stringify(Object.fromEntries(files))}</script>`;
const edits = [
  [/<link rel="(module)?preload"[^>]*>/g, () => ""],
  [/ (href|src)="\.\//g, (_, name) => ` data-${name}="./`],
  // The page now needs nothing from its origin, which is somebody else's site.
  [/'self'( blob:)?/g, () => "blob:"],
  [/script-src/, () => `script-src 'sha256-${hash}'`],
  [/<\/body>/, () => `${packed}<script type="module">${script}</script></body>`],
];
let page = readFileSync(join(site, "index.html"), "utf8");
for (const [pattern, replacement] of edits) {
  if (page.search(pattern) < 0) throw new Error(`index.html no longer has ${pattern}`);
  page = page.replace(pattern, replacement);
}
process.stdout.write(page);
