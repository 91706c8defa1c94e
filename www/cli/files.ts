// Files, folders and standard input.

import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Failure, placeOf } from "./command.js";
import { type Encoded, fileOf, InputError } from "./engine.js";
import { stderr } from "./terminal.js";

/** Past the engine's limit, so that an endless stream is refused and not held. */
const ENOUGH_BYTES = (64 << 20) + 1;

const REASONS: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EACCES: "There is no permission to read it.",
};

let hasReadStdin = false;

function unreadable(name: string, error: unknown): Failure {
  const { code = "", message, path = name } = error as NodeJS.ErrnoException;
  if (/^https?:\/\//.test(name)) return new Failure("fieldlens fetches nothing. Download it first.", { file: name });
  return new Failure(REASONS[code] ?? message, { file: path });
}

/** As in kubectl, a folder stands for its YAML and JSON files, in order of name. */
function filesIn(folder: string, isRecursive: boolean): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return isRecursive ? filesIn(path, true) : [];
    return /\.(ya?ml|json)$/i.test(entry.name) ? [path] : [];
  });
}

/** As in kubectl, commas separate paths, and double quotes keep one together. A path that exists needs none. */
function listed(paths: string): string[] {
  if (existsSync(paths)) return [paths];
  const split = [...`${paths},`.matchAll(/"((?:[^"]|"")*)",|([^,]*),/g)];
  return split.map(([, quoted, plain = ""]) => quoted?.replaceAll('""', '"') ?? plain);
}

function expand(path: string, isRecursive: boolean): string[] {
  let files: string[];
  try {
    files = path !== "-" && statSync(path).isDirectory() ? filesIn(path, isRecursive) : [path];
  } catch (error) {
    throw unreadable(path, error);
  }
  if (files.length > 0) return files;
  const hint = isRecursive ? "" : " Add -R to look in its folders too.";
  throw new Failure(`The folder has no .yaml, .yml or .json file.${hint}`, { file: path });
}

export async function readFile(path: string): Promise<Encoded> {
  const name = path === "-" ? "<stdin>" : path;
  if (path === "-" && hasReadStdin) throw new Failure("Standard input can be only one of the inputs.");
  hasReadStdin ||= path === "-";
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 1 << 18 })) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= ENOUGH_BYTES) break;
    }
  } catch (error) {
    throw unreadable(name, error);
  }
  try {
    return fileOf(name, Buffer.concat(chunks));
  } catch (error) {
    throw error instanceof InputError
      ? new Failure(error.detail, { ...placeOf(error), file: name }, error.code)
      : error;
  }
}

export function filesUnder(paths: string[], isRecursive: boolean): string[] {
  return paths.flatMap(listed).flatMap((path) => expand(path, isRecursive));
}

/** Reads each path in turn. `-` is standard input. */
export async function readFiles(paths: string[], isRecursive: boolean): Promise<Encoded[]> {
  const files: Encoded[] = [];
  for (const path of filesUnder(paths, isRecursive)) {
    if (path === "-") stderr.progress();
    else stderr.progress(`Reading ${path}`);
    files.push(await readFile(path));
  }
  return files;
}

/** The paths after `-f` and those given bare. With none, standard input, unless somebody would have to type it. */
export function mainPaths(given: { values: { filename: string[] }; positionals: string[] }): string[] {
  const paths = [...given.values.filename, ...given.positionals];
  if (paths.length > 0) return paths;
  if (process.stdin.isTTY) throw new Failure("There is no input. Give a file or a folder with -f, or pipe it in.");
  return ["-"];
}
