// Runs a deploy tool.
import { execFile } from "node:child_process";

/** Resolves to `{ ok, stdout, stderr }` whatever the exit code, and rejects if the command cannot be run. */
export function run(command, args, { input, env } = {}) {
  return new Promise((resolve, reject) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const child = execFile(command, args, options, (error, stdout, stderr) =>
      error && typeof error.code !== "number" ? reject(error) : resolve({ ok: !error, stdout, stderr }),
    );
    child.stdin.end(input);
  });
}
