// The recordings that are committed.
import { readdirSync } from "node:fs";
import { readRecording } from "./recording.mjs";

export function committedCases() {
  const folder = new URL("fixtures/", import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith(".jsonl.gz"));
  return names.flatMap((name) => [...readRecording(new URL(name, folder))]);
}
