// The user's own kubectl, which is only ever asked to `get` and for its `version`.

import { execFile } from "node:child_process";
import { Failure } from "./command.js";

/** What kubectl printed, or why the server gave nothing. */
export type Reading = { text: string } | { missing: string } | { refused: string };

/** As much as the engine takes of one file. */
const MAX_BYTES = 64 << 20;

const MISSING = /the server doesn't have a resource type|\(NotFound\)|could not find the requested resource/;
/** An aggregated API that is down leaves the others to be read. */
const REFUSED = /\((Forbidden|ServiceUnavailable)\)/;

export class Kubectl {
  readonly #flags: string[];

  constructor(context: string | undefined) {
    this.#flags = context === undefined ? [] : [`--context=${context}`];
  }

  /** No shell is involved. A value that comes from a manifest is glued to its flag, or stands after `--`. */
  get(flags: string[], operands: string[] = []): Promise<Reading> {
    return this.#run("get", [...flags, ...(operands.length > 0 ? ["--", ...operands] : [])]);
  }

  async serverVersion(): Promise<string> {
    const reading = await this.#run("version", ["--output=json"]);
    const version: unknown = "text" in reading && JSON.parse(reading.text).serverVersion?.gitVersion;
    if (typeof version === "string") return version;
    throw new Failure("kubectl does not say which version the server has. Give it with --kubernetes.");
  }

  #run(verb: "get" | "version", args: string[]): Promise<Reading> {
    return new Promise((resolve, reject) => {
      execFile("kubectl", [verb, ...this.#flags, ...args], { maxBuffer: MAX_BYTES }, (error, text, complaint) => {
        const why = complaint.trim().split("\n").at(-1) || error?.message || "";
        if (!error) resolve({ text });
        else if (error.code === "ENOENT") {
          reject(new Failure("--from-cluster needs kubectl, and there is none on PATH. Install it, or give --live."));
        } else if (REFUSED.test(complaint)) resolve({ refused: why });
        else if (MISSING.test(complaint)) resolve({ missing: why });
        else reject(new Failure(`\`kubectl ${verb}\` failed: ${why}`));
      });
    });
  }
}
