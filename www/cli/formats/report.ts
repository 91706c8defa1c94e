// A command's answer, as the formats for CI take it.

import type { Finding } from "../engine.js";
import type { Named } from "../patterns.js";

/** What a finding is about. */
export interface Subject {
  object?: Named;
  /** Its name, unless the finding's message gives that. */
  label?: string;
  /** Its file, for a finding that has none. */
  file?: string;
}

export interface Entry extends Subject {
  finding: Finding;
}

export interface Summary {
  /** The verdict, in our own words and none of the user's. */
  headline: string;
  kubernetes?: string;
  /** Each object or step that is not left as it is, or each manager. */
  rows?: { name: string; remark: string; diff?: string }[];
  isRefused?: boolean;
  wouldChange?: boolean;
}

export interface Report extends Summary {
  command: string;
  /** The gravest first. */
  entries: Entry[];
  tally: string;
  ignored: number;
  hasFailed: boolean;
  /** Whether all of the input could be used. */
  isComplete: boolean;
  firstFile: string | undefined;
}

/** Standard input and a cluster have names in angle brackets. */
export function isFile(name: string | undefined): name is string {
  return name !== undefined && name !== "" && !/^<(stdin|cluster)>/.test(name);
}

/** The message, and a line for each fix. */
export function linesOf({ finding, label }: Entry): string[] {
  return [
    label ? `${label}: ${finding.message}` : finding.message,
    ...finding.fixes.map(({ title }) => `Fix: ${title}`),
  ];
}
