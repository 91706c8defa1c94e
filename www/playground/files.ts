// Files in and out.

import type { Engine } from "./engine.js";

const MAX_BYTES = 16 << 20;

export function choose(): Promise<File | undefined> {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
}

/** Lets boxes take a dropped file. For one that misses them, the browser would leave the page. */
export function acceptDrops(): void {
  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  }
}

/** The engine decodes, because PowerShell writes kubectl's output as UTF-16. */
export async function read(file: File, engine: Engine): Promise<string | undefined> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is larger than the 16 MB that the playground opens.`);
  return engine.decode(new Uint8Array(await file.arrayBuffer()));
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
