#!/usr/bin/env node
// Picks the command, and turns whatever ends it into an exit code.

import { version } from "../../package.json";
import { type Command, Exit, Failure, placeOf } from "./command.js";
import { apply } from "./commands/apply.js";
import { audit } from "./commands/audit.js";
import { blame } from "./commands/blame.js";
import { lint } from "./commands/lint.js";
import { playground } from "./commands/playground.js";
import { rehearse } from "./commands/rehearse.js";
import { replay } from "./commands/replay.js";
import { serve } from "./commands/serve.js";
import { InputError, init } from "./engine.js";
import { Gate } from "./gate.js";
import { stderr, stdout } from "./terminal.js";

const COMMANDS = new Map<string, Command>(
  Object.entries({ rehearse, apply, audit, blame, lint, replay, serve, playground }),
);

const HELP = `fieldlens: what the Kubernetes API server does with a write, and why, without a cluster.

Usage: fieldlens COMMAND [OPTION...]

${[...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(12)}${summary}`).join("\n")}

\`fieldlens COMMAND --help\` lists a command's options.
Exit code: 0 when fine, 1 on a refusal or an error finding, 2 on bad usage or input.
With --detailed-exitcode, 3 when all is fine and something would change.`;

const gate = new Gate(process.argv[2] ?? "");

function show(text: string): Exit {
  stdout.print(text.split("\n"));
  return Exit.fine;
}

async function run([name, ...rest]: string[]): Promise<Exit> {
  if (name === undefined) {
    stderr.print(HELP.split("\n"));
    return Exit.badInput;
  }
  if (["-v", "--version", "version"].includes(name)) return show(`fieldlens ${version}`);
  if (["-h", "--help", "help"].includes(name)) return rest[0] ? run([rest[0], "--help"]) : show(HELP);
  const command = COMMANDS.get(name);
  if (!command) throw new Failure(`There is no command "${name}". Use one of: ${[...COMMANDS.keys()].join(", ")}.`);
  if (rest.includes("--help") || rest.includes("-h")) return show(`${command.summary}.\n\n${command.usage}`);
  await init();
  return command.run(rest, gate);
}

try {
  process.exitCode = await run(process.argv.slice(2));
} catch (error) {
  stderr.progress();
  if (error instanceof Failure) gate.abort(error);
  else if (error instanceof InputError) gate.abort(new Failure(error.detail, placeOf(error), error.code));
  // Left uncaught, a fault of our own would exit with 1 and pass for a refusal.
  else stderr.print(["This is a bug in fieldlens:", ...String((error as Error).stack).split("\n")]);
  process.exitCode = Exit.badInput;
}
