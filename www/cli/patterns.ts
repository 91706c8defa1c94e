// The patterns of `--exclude` and `--ignore`.

import { isAbsolute, relative, resolve, sep } from "node:path";
import { Failure } from "./command.js";
import type { Finding } from "./engine.js";

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** From the working folder, with forward slashes. */
export function projectPath(file: string): string {
  return relative("", resolve(file)).split(sep).join("/");
}

/** As in .gitignore, `*` stays within a name and `**` does not. A pattern may start at any folder, and takes all below. */
export function filePattern(glob: string): (file: string) => boolean {
  const WILDCARDS: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  const parts = glob.replace(/^(\.\/)+|\/+$/g, "").split(/(\*\*\/?|[*?])/);
  const source = parts.map((part, index) => (index % 2 ? WILDCARDS[part] : literal(part))).join("");
  const pattern = new RegExp(`(?:^|/)${source}(?:/|$)`, "s");
  // The folders around the working one are no part of a name, unless the pattern starts at the root too.
  return (file) => pattern.test(isAbsolute(glob) ? resolve(file).split(sep).join("/") : projectPath(file));
}

/** `*` is any text. A field's pattern takes what is in the field too. */
function fieldPattern(glob: string): RegExp {
  return new RegExp(`^\\.?${glob.replace(/^\./, "").split("*").map(literal).join(".*")}(?:$|[.[])`, "s");
}

export interface Named {
  kind: string;
  namespace?: string;
  name: string;
}

export type Rule = (finding: Finding, object: Named | undefined) => boolean;

/** `CODES` or `CODES:PATH`, where the path is a field's, a file's, or `Kind/namespace/name`. */
export function ignoreRule(rule: string): Rule {
  const [, codes, where] = /^([a-z0-9*,-]+)(?::(.+))?$/s.exec(rule) ?? [];
  if (codes === undefined) {
    throw new Failure(`--ignore takes CODE or CODE:PATH, such as field-kept or *:.spec.replicas, not "${rule}".`);
  }
  const isCode = new RegExp(`^(?:${codes.replaceAll("*", ".*").replaceAll(",", "|")})$`);
  if (where === undefined) return ({ code }) => isCode.test(code);
  const [field, isFile] = [fieldPattern(where), filePattern(where)];
  const whole = new RegExp(`^${where.split("*").map(literal).join(".*")}$`, "s");
  const isObject = ({ kind, namespace, name }: Named) => whole.test([kind, namespace, name].filter(Boolean).join("/"));
  return ({ code, path, file }, object) =>
    isCode.test(code) && Boolean((path && field.test(path)) || (file && isFile(file)) || (object && isObject(object)));
}
