import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Session } from "../../package/cluster/session.js";
import { type Command, Failure, parseOptions } from "../command.js";
import type { Write } from "../engine.js";
import { readFiles } from "../files.js";
import { GATE_OPTIONS } from "../gate.js";
import { renderRehearsed, summaryOf } from "../rehearsed.js";
import { presentationOf, printObjects, renderResult, resultOf, title } from "../result.js";
import { SERVER_OPTIONS, serverFlags, serverOf, serverUsage, shellWord } from "../server.js";
import { type Line, paint, stderr, stdout, type Terminal } from "../terminal.js";
import { reportJson } from "./rehearse.js";

const OPTIONS = {
  ...SERVER_OPTIONS,
  "fail-on": GATE_OPTIONS["fail-on"],
  ignore: GATE_OPTIONS.ignore,
  live: { type: "string", multiple: true, default: [] as string[] },
  recursive: { type: "boolean", short: "R", default: false },
  kubeconfig: { type: "string" },
  port: { type: "string", short: "p", default: "0" },
  "garbage-collection": { type: "boolean", default: false },
  output: { type: "string", short: "o" },
  verbose: { type: "boolean", short: "v", default: false },
  "show-managed-fields": { type: "boolean", default: false },
  "show-secrets": { type: "boolean", default: false },
} as const;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const UNSEEN = "This covers the writes that arrived. Check that your tool did not stop early with an error of its own.";

/** Writes a new file that only its owner can read, and that goes with the process. Returns its path. */
function writeKubeconfig(text: string, given: string | undefined): string {
  const folder = given === undefined ? mkdtempSync(join(tmpdir(), "fieldlens-")) : undefined;
  const path = folder ? join(folder, "kubeconfig") : resolve(given ?? "");
  try {
    writeFileSync(path, text, { flag: "wx", mode: 0o600 });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === "EEXIST" ? "It exists, and fieldlens overwrites no kubeconfig. Name a new file." : message;
    throw new Failure(why, { file: path });
  }
  process.once("exit", () => rmSync(folder ?? path, { recursive: folder !== undefined, force: true }));
  return path;
}

/** Unless it `isFull`, a write has no notes, and a new object no diff, which would be the whole of it. */
function renderWrite(write: Write, terminal: Terminal, isFull: boolean): Line[] {
  const { sequence, manager, verb, subresource, dryRun, effect, status, diff, changes = [] } = write;
  const findings = write.findings.filter(({ severity }) => isFull || severity !== "note");
  const showsDiff = diff && (isFull || effect === "updated");
  const result = resultOf({ effect, changes, findings, ...(status && { status }), ...(showsDiff && { diff }) });
  const what = [verb, subresource && `${subresource} of`, title(write), dryRun && "(dry run)"].filter(Boolean);
  const lines = renderResult(`${sequence}. ${manager || "unknown"}: ${what.join(" ")}`, result, terminal, serverFlags);
  return lines.length > 2 ? lines : lines.slice(0, 1);
}

export const serve: Command = {
  summary: "Serve a copy of a dump as a cluster, and explain each write that your own tool makes to it",
  usage: `Usage: fieldlens serve [--live FILE] [OPTION...]

  fieldlens serve --live dump.yaml --kubeconfig copy.yaml
  KUBECONFIG=copy.yaml helm upgrade web ./chart          # in another terminal

It runs until Ctrl+C, and then reports what the writes come to.

      --live FILE           A dump or a folder, more than once if need be. Without it, the cluster is empty
  -R, --recursive           Read the folders within a folder too
      --kubeconfig FILE     A new file to write, which is removed on exit. Default: a temporary one
  -p, --port NUMBER         On 127.0.0.1. Default: any free one
      --garbage-collection  Delete what has lost its owners, and the contents of a deleted Namespace
${serverUsage(28, "latest")}
  -v, --verbose             Show every note and every diff
  -o, --output FORMAT       The report as json, sarif, github or markdown, or yaml for the resulting objects
      --fail-on LEVEL       Exit with 1 from this severity up: error, warning, note or never. Default: error
      --ignore CODE[:PATH]  Drop findings from the report by code, and by field or Kind/namespace/name
      --show-managed-fields Include managedFields in diffs
      --show-secrets        Do not mask the values of Secrets`,

  async run(args, gate) {
    const { values, positionals } = parseOptions(args, OPTIONS);
    if (positionals.length > 0)
      throw new Failure("Give a dump with --live. serve starts no command: run yours beside it.");
    if (!/^\d+$/.test(values.port) || Number(values.port) > 65535)
      throw new Failure(`--port must be from 0 to 65535, not "${values.port}".`);
    const output = gate.open({ ...values, quiet: false, "detailed-exitcode": false }, ["yaml", "json"]);
    const terminal = values.output ? stderr : stdout;
    const request = {
      objects: await readFiles(values.live, values.recursive),
      kubernetes: serverOf(values),
      garbageCollection: values["garbage-collection"],
    };
    const session = new Session((engine, now) => engine.Cluster.narrated(request, now, presentationOf(values, output)));
    stderr.progress();
    let hasWrites = false;
    session.waiting.add(() => {
      for (const write of session.ask((cluster) => cluster.tell())) {
        hasWrites = true;
        terminal.print(renderWrite(write, terminal, values.verbose));
      }
    });

    // No other command should wait for Node's TLS to load.
    const { listen } = await import("../../package/cluster/listen.js");
    const listener = await listen(session, { port: Number(values.port) }).catch((error: NodeJS.ErrnoException) => {
      throw new Failure(`Port ${values.port} cannot be used (${error.code}). Choose another with --port.`);
    });
    try {
      const stopped = new Promise((stop) => SIGNALS.map((signal) => process.once(signal, stop)));
      const path = writeKubeconfig(listener.kubeconfig, values.kubeconfig);
      const { kubernetes } = session.ask((cluster) => cluster.report());
      terminal.print([
        `Serving a copy as Kubernetes ${kubernetes} at ${listener.url}. In another terminal, run your tool after:`,
        paint("bold", `  export KUBECONFIG=${shellWord(path)}`),
        "Press Ctrl+C for the report.",
        "",
      ]);
      await stopped;
    } finally {
      await listener.close();
    }

    const report = session.ask((cluster) => cluster.report());
    gate.siftRun(report);
    if (output === "json") stdout.json(reportJson(report));
    else if (output) printObjects(report.objects);
    if (!hasWrites) terminal.print(["", "No write has arrived, so there is nothing to report."]);
    else if (report.ok && report.objects.length === 0) terminal.print(["", "The writes have left nothing changed."]);
    else if (output !== "json" && gate.wantsProse)
      terminal.print(["", ...renderRehearsed(report, terminal, values.verbose)]);
    if (hasWrites && report.ok) terminal.print([paint("dim", UNSEEN)]);
    return gate.close(summaryOf(report));
  },
};
