// A command's main input, which may be a whole repository: one bad file in it does not stop the rest.

import { Failure } from "./command.js";
import { call, type Encoded, type Finding, type Screening } from "./engine.js";
import { filesUnder, readFile } from "./files.js";
import { faultOf } from "./findings.js";
import type { Gate } from "./gate.js";
import { filePattern } from "./patterns.js";
import { stderr } from "./terminal.js";

export interface Repository {
  /** Those that are left out are here too, so that the values of their Secrets are masked. */
  files: Encoded[];
  /** About the files that cannot be read, and the objects that are defined twice. */
  findings: Finding[];
  isComplete: boolean;
}

/** The files under some paths, less those that `--exclude` names. */
export function chosen(paths: string[], flags: { recursive: boolean; exclude: string[] }): string[] {
  const patterns = flags.exclude.map(filePattern);
  const all = filesUnder(paths, flags.recursive);
  const kept = all.filter((path) => path === "-" || !patterns.some((matches) => matches(path)));
  if (kept.length === 0 && all.length > 0) throw new Failure("--exclude leaves no file.", undefined, "empty-input");
  return kept;
}

/** `others` are the command's other inputs. A fault in the only file ends the command. */
export async function readRepository(
  paths: string[],
  screening: Screening,
  gate: Gate,
  others: Encoded[] = [],
): Promise<Repository> {
  const [files, unread]: [Encoded[], Finding[]] = [[], []];
  for (const path of paths) {
    stderr.progress(path === "-" ? undefined : `Reading ${path}`);
    try {
      files.push(await readFile(path));
    } catch (error) {
      if (paths.length === 1 || !(error instanceof Failure) || !error.place) throw error;
      unread.push(faultOf(error));
    }
  }
  gate.firstFile ??= files[0]?.name ?? undefined;
  // A dump is large, and the server has each of its objects once.
  if (paths.length === 0 || (paths.length === 1 && screening.input === "live")) {
    return { files, findings: [], isComplete: true };
  }
  const screened = call((engine) => engine.screenFiles(files, others, screening));
  if (paths.length === 1 && screened.faults.length > 0) return { files, findings: [], isComplete: true };

  const faults = gate.siftFaults([...unread, ...screened.faults]);
  const leftOut = new Set(screened.leftOut);
  if (leftOut.size === files.length) {
    const hint = faults.length > 0 ? "" : " A kustomization or a chart has to be rendered first.";
    throw new Failure(`None of the files can be used.${hint}`, undefined, "empty-input");
  }
  gate.firstFile = files.find((_, index) => !leftOut.has(index))?.name ?? undefined;
  return {
    files: files.map((file, index) => (leftOut.has(index) ? { ...file, isLeftOut: true } : file)),
    findings: [...faults, ...gate.sift(screened.findings)],
    isComplete: faults.length === 0,
  };
}
