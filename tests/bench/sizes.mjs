// Download sizes. Run by itself, it prints each against its budget, and fails if one is over it.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { ROOT } from "./paths.mjs";

/** The gzipped size of a folder's matching files, or undefined if there are none. */
export function gzippedSize(folder, pattern) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  const files = names.map((name) => join(folder, name)).filter((file) => pattern.test(file) && statSync(file).isFile());
  return files.length
    ? files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0)
    : undefined;
}

export const engineSize = () => gzippedSize(join(ROOT, "pkg"), /fieldlens\.wasm$/);

/**
 * What the page needs for its first answer: its own files but for the editor, which it asks for after that, and of the
 * examples only the list and the largest, since a visit opens one.
 */
export function siteSize() {
  const [site, examples] = [join(ROOT, "dist"), join(ROOT, "dist/examples")];
  if (!existsSync(examples)) return undefined;
  const each = readdirSync(examples).map((name) => gzipSync(readFileSync(join(examples, name)), { level: 9 }).length);
  const editor = gzippedSize(site, /[\\/]editor-\w+\.js$/);
  return gzippedSize(site, /./) - editor - gzippedSize(examples, /\.yaml$/) + Math.max(...each);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { name, size, budget } of [
    { name: "The engine for browsers", size: engineSize(), budget: 900_000 },
    { name: "The playground", size: siteSize(), budget: 1_300_000 },
  ]) {
    const verdict = size <= budget ? "within" : "OVER";
    console.log(`${name}: ${size} bytes gzipped, ${verdict} its budget of ${budget}`);
    if (!(size <= budget)) process.exitCode = 1;
  }
}
