// The fenced blocks of a page of the manual.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../package/support.mjs";

/** A block with `title="NAME"` after its language is a file, for the page's other blocks to use. */
export function blocksOf(page) {
  const text = readFileSync(join(ROOT, page), "utf8");
  return [...text.matchAll(/^(`{3,})(\w*)(.*)\n([\s\S]*?)^\1$/gm)].map(({ 2: language, 3: rest, 4: code, index }) => {
    return { language, code, title: /title="(.*?)"/.exec(rest)?.[1], line: text.slice(0, index).split("\n").length };
  });
}

export function filesOf(page) {
  return Object.fromEntries(blocksOf(page).flatMap(({ title, code }) => (title ? [[title, code]] : [])));
}
