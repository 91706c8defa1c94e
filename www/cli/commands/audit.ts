import { saveDump, savedVersion } from "../collect.js";
import { type Command, count, Failure, FILE_OPTIONS, parseOptions } from "../command.js";
import { type AuditCall, type Audited, call, type Finding, type ManagerSummary, revive } from "../engine.js";
import { mainPaths, readFiles } from "../files.js";
import { describeTally, findingJson, renderFinding, tally } from "../findings.js";
import { GATE_OPTIONS, GATE_USAGE, type Gate } from "../gate.js";
import { Kubectl } from "../kubectl.js";
import { chosen, readRepository } from "../repository.js";
import { presentationOf } from "../result.js";
import { answeredAs, SERVER_OPTIONS, serverOf, serverUsage } from "../server.js";
import { Survey } from "../survey.js";
import { escapeControls, type Line, paint, stderr, stdout, type Terminal } from "../terminal.js";

const OPTIONS = {
  ...FILE_OPTIONS,
  ...SERVER_OPTIONS,
  ...GATE_OPTIONS,
  live: { type: "string", multiple: true, default: [] as string[] },
  schema: { type: "string", multiple: true, default: [] as string[] },
  namespace: { type: "string", short: "n" },
  "from-cluster": { type: "boolean", default: false },
  context: { type: "string" },
  kind: { type: "string", multiple: true },
  "save-dump": { type: "string" },
  verbose: { type: "boolean", short: "v", default: false },
  "show-secrets": { type: "boolean", default: false },
} as const;

type Flags = ReturnType<typeof parseOptions<typeof OPTIONS>>["values"];

/** Where the dump and the manifests are. Beside `--live` or `--from-cluster`, `-f` means what it does in `apply`. */
function pathsOf(given: { values: Flags; positionals: string[] }): { live: string[]; manifests: string[] } {
  const { values } = given;
  if (values["from-cluster"] && values.live.length > 0) throw new Failure("--live does not go with --from-cluster.");
  const needless = (["context", "kind", "save-dump"] as const).find((name) => values[name] !== undefined);
  if (needless && !values["from-cluster"]) throw new Failure(`--${needless} needs --from-cluster.`);
  if (!values["from-cluster"] && values.live.length === 0) return { live: mainPaths(given), manifests: [] };
  // The shell makes that of `--live *.yaml`, and all files but the first would go unaudited.
  if (values.live.length > 0 && given.positionals.length > 0)
    throw new Failure("--live takes one file or folder. Repeat it for more, and name the manifests with -f.");
  return { live: values.live, manifests: [...values.filename, ...given.positionals] };
}

/** Fills in the request's dump and version. Returns a finding for each read that failed. */
async function survey(request: AuditCall, values: Flags): Promise<Finding[]> {
  const survey = new Survey(new Kubectl(values.context));
  request.kubernetes.version ??= await survey.kubectl.serverVersion();
  await survey.fetch({ namespace: values.namespace, kinds: values.kind?.flatMap((list) => list.split(",")) ?? [] });
  request.live = survey.files;
  if (request.live.length === 0) throw new Failure(`The cluster gives no object. ${survey.refusals[0] ?? ""}`.trim());
  if (values["save-dump"]) saveDump(values["save-dump"], request.kubernetes.version, survey.dump);
  return survey.refusals.map((why) => ({
    code: "read-refused",
    severity: "error",
    message: `The cluster refuses a read, so those objects were not audited. ${why}`,
    fixes: [],
  }));
}

function managerTable(managers: ManagerSummary[]): Line[] {
  const head = ["MANAGER", "ROLE", "OBJECTS", "APPLIED", "FIELDS", "FINDINGS", "LAST WRITE"];
  const rows = managers.map(({ manager, role, objects, applied, fields, findings, lastWrite = "" }) =>
    [escapeControls(manager), role, objects, applied, fields, findings, lastWrite].map(String),
  );
  const widths = head.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length),
  );
  const line = (row: string[]) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  return rows.length > 0 ? [paint("bold", line(head)), ...rows.map(line), ""] : [];
}

const headlineOf = ({ objects, managers }: Audited) =>
  `${count(objects, "object")}, ${count(managers.length, "manager")}`;

/** A repair's command holds whole entries of managedFields, so it is shown only when asked for. */
function report(audited: Audited, terminal: Terminal, hasCommands: boolean): void {
  const { managers, findings, script, kubernetes } = audited;
  terminal.print(managerTable(managers));
  for (const finding of findings) {
    const fixes = hasCommands ? finding.fixes : finding.fixes.map(({ command, ...fix }) => fix);
    terminal.print([...renderFinding({ ...finding, fixes }, terminal), ""]);
  }
  terminal.print([
    answeredAs(kubernetes),
    paint("bold", `${headlineOf(audited)}: ${describeTally(findings)}.`),
    ...(script && terminal === stdout ? [paint("dim", "-o script prints the repairs, for you to read and run.")] : []),
  ]);
}

/** The commands go to the cluster that was audited, whichever context is current when they are run. */
function inContext(script: string, context: string | undefined): string {
  if (context === undefined) return script;
  const wrapper = `kubectl() { command kubectl --context='${context.replaceAll("'", "'\\''")}' "$@"; }`;
  return script.replace(/^failed=0$/m, (line) => `${line}\n${wrapper}`);
}

async function read(given: { values: Flags; positionals: string[] }, gate: Gate) {
  const [{ values }, paths] = [given, pathsOf(given)];
  const [presentation, namespace] = [presentationOf(values, undefined), values.namespace ?? null];
  const common = { needsTypes: true, namespace, presentation };
  const dump = await readRepository(chosen(paths.live, values), { ...common, input: "live", allowsCopies: true }, gate);
  const manifests = await readRepository(
    chosen(paths.manifests, values),
    { ...common, input: "config" },
    gate,
    dump.files,
  );
  const schema = await readFiles(values.schema, values.recursive);
  gate.firstFile ??= schema[0]?.name ?? undefined;
  const request: AuditCall = {
    live: dump.files,
    manifests: manifests.files,
    schema,
    namespace,
    kubernetes: serverOf(values),
  };
  request.kubernetes.version ??= savedVersion(request.live);
  const unread = values["from-cluster"] ? gate.sift(await survey(request, values)) : [];
  return { request, presentation, ofInputs: [...dump.findings, ...manifests.findings, ...unread] };
}

export const audit: Command = {
  summary: "Find stale owners, changes by hand and what a new CRD would break, in a dump or a cluster",
  usage: `Usage: fieldlens audit (FILE | --live FILE | --from-cluster) [OPTION...]

  fieldlens audit --from-cluster
  fieldlens audit --from-cluster -n prod -f manifests/
  fieldlens audit --from-cluster --kind Pool --schema new-crd.yaml

A FILE may be a folder, or - for standard input, and may be given more than once.

      --live FILE           From kubectl get -o yaml --show-managed-fields
      --from-cluster        Fetch every object with your kubectl, by get and version only
      --context NAME        kubectl's context
      --kind LIST           Fetch only these kinds, and CRDs
      --save-dump FILE      Save what was fetched, Secrets included, for --live
  -f, --filename FILE       With --live or --from-cluster, what is deployed next. Otherwise the dump
      --schema FILE         CRDs, each of which is about to replace the dump's, or OpenAPI documents
${serverUsage(28, "the server's, or latest")}
  -R, --recursive           Read the folders within a folder too
  -n, --namespace NAME      Fetch only this namespace. It is also that of manifests that name none
  -v, --verbose             Show each fix's command
  -o, --output FORMAT       script for the repairs, which fieldlens never runs, or json for the whole report
      --show-secrets        Do not mask the values of Secrets

${GATE_USAGE}`,

  async run(args, gate) {
    const given = parseOptions(args, OPTIONS);
    const output = gate.open(given.values, ["script", "json"]);
    const { request, presentation, ofInputs } = await read(given, gate);
    const isIgnored = (finding: Finding) => gate.ignores(finding, finding.object);
    const audited = call((engine) =>
      engine.auditFiles(
        request,
        presentation,
        (counts) => stderr.progress(`Audited ${revive(counts).join(" of ")}`),
        (finding) => isIgnored(revive(finding)),
      ),
    );
    stderr.progress();
    const kept = audited.findings.flatMap((finding) =>
      gate.sift([finding], finding.object && { object: finding.object }),
    );
    audited.findings = [...ofInputs, ...kept];
    audited.script = inContext(audited.script, given.values.context);
    const { findings, managers, kubernetes, script, objects } = audited;

    if (output === "json") {
      const summary = { objects, ...tally(findings) };
      stdout.json({ version: 1, kubernetes, summary, managers, findings: findings.map(findingJson), script });
    } else if (output === "script") {
      stdout.print((script || "#!/bin/sh\n# There is nothing to repair.\n").split("\n").slice(0, -1));
    }
    if (output !== "json" && gate.wantsProse) report(audited, output ? stderr : stdout, given.values.verbose);
    return gate.close({
      headline: headlineOf(audited),
      kubernetes,
      rows: managers.map(({ manager, role, objects }) => ({
        name: manager,
        remark: `${role}, in ${count(objects, "object")}`,
      })),
      wouldChange: script !== "",
    });
  },
};
