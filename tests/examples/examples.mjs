import { readFileSync } from "node:fs";
import { read } from "fieldlens";

export const FOLDER = new URL("../../examples/", import.meta.url);

/** Each entry of the index, with its file as `text` and parsed as `scenario`. */
export const EXAMPLES = JSON.parse(readFileSync(new URL("index.json", FOLDER), "utf8")).map((entry) => {
  const text = readFileSync(new URL(`${entry.id}.yaml`, FOLDER), "utf8");
  return { ...entry, text, scenario: read(text).objects[0] };
});
