// What the commands share: exit codes, failure and option parsing.

import { type ParseArgsConfig, parseArgs } from "node:util";
import type { Finding, InputError } from "./engine.js";
import type { Gate } from "./gate.js";

export const Exit = { fine: 0, refused: 1, badInput: 2, wouldChange: 3 } as const;
export type Exit = (typeof Exit)[keyof typeof Exit];

export interface Command {
  summary: string;
  usage: string;
  run(args: string[], gate: Gate): Promise<Exit>;
}

/** A place in a file, with its line if that may be shown. */
export type Place = Pick<Finding, "file" | "line" | "column" | "excerpt">;

/** Bad usage or input, which ends the command. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly place?: Place | undefined,
    readonly code?: string | undefined,
  ) {
    super(message);
  }
}

export function placeOf({ file, line, column, excerpt }: InputError): Place {
  return { ...(file && { file }), ...(line && column && { line, column }), ...(excerpt && { excerpt }) };
}

/** The options of every command that reads files. */
export const FILE_OPTIONS = {
  filename: { type: "string", short: "f", multiple: true, default: [] as string[] },
  recursive: { type: "boolean", short: "R", default: false },
  output: { type: "string", short: "o" },
} as const;

/** Parses as kubectl does, which takes `--switch=false` and `-o=json` too. */
export function parseOptions<T extends NonNullable<ParseArgsConfig["options"]>>(args: string[], options: T) {
  const spelled = args.flatMap((arg) => {
    const [, name = "", value = ""] = /^(--?[\w-]+)=(.*)$/s.exec(arg) ?? [];
    if (name.length === 2) return [name, value];
    if (options[name.slice(2)]?.type !== "boolean") return [arg];
    return oneOf(name, value, ["true", "false"]) === "true" ? [name] : [];
  });
  const { tokens } = parseArgs({ args: spelled, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option" || Object.hasOwn(options, token.name)) continue;
    const known = Object.keys(options).map((name) => `--${name}`);
    throw new Failure(`There is no option ${token.rawName}. Use one of: ${known.join(", ")}.`);
  }
  try {
    return parseArgs({ args: spelled, options, allowPositionals: true });
  } catch (error) {
    throw new Failure((error as Error).message.replaceAll("\n", " "));
  }
}

export function oneOf<const T extends string>(flag: string, value: string | undefined, allowed: T[]): T | undefined {
  if (value === undefined || allowed.includes(value as T)) return value as T | undefined;
  throw new Failure(`${flag} must be ${allowed.join(" or ")}, not "${value}".`);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
