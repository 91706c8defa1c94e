import { parse as parseJson } from "../../package/json.js";
import { TOOLS } from "../../package/rehearse.js";
import { Collector, saveDump, savedVersion } from "../collect.js";
import { type Command, Failure, FILE_OPTIONS, oneOf, parseOptions } from "../command.js";
import { hunks } from "../diff.js";
import {
  call,
  type Finding,
  nameFixes,
  type Presentation,
  type RehearseCall,
  type Rehearsed,
  revive,
} from "../engine.js";
import { mainPaths, readFiles } from "../files.js";
import { findingJson, tally } from "../findings.js";
import { GATE_OPTIONS, GATE_USAGE, type Gate } from "../gate.js";
import { Kubectl } from "../kubectl.js";
import { countEffects, renderRehearsed, summaryOf } from "../rehearsed.js";
import { chosen, readRepository } from "../repository.js";
import { presentationOf, printObjects } from "../result.js";
import { SERVER_OPTIONS, serverOf, serverUsage } from "../server.js";
import { stderr, stdout } from "../terminal.js";
import { renderUpgrade } from "../upgrade.js";

const OPTIONS = {
  ...FILE_OPTIONS,
  ...SERVER_OPTIONS,
  ...GATE_OPTIONS,
  tool: { type: "string" },
  release: { type: "string" },
  live: { type: "string", multiple: true, default: [] as string[] },
  previous: { type: "string", multiple: true, default: [] as string[] },
  schema: { type: "string", multiple: true, default: [] as string[] },
  namespace: { type: "string", short: "n" },
  "upgrade-to": { type: "string" },
  "from-cluster": { type: "boolean", default: false },
  context: { type: "string" },
  "save-dump": { type: "string" },
  "server-side": { type: "boolean" },
  "force-conflicts": { type: "boolean" },
  "take-ownership": { type: "boolean" },
  replace: { type: "boolean" },
  prune: { type: "boolean" },
  verbose: { type: "boolean", short: "v", default: false },
  "show-managed-fields": { type: "boolean", default: false },
  "show-secrets": { type: "boolean", default: false },
} as const;

async function parse(args: string[], gate: Gate) {
  // Helm spells its default so.
  const given = parseOptions(
    args.filter((arg) => arg !== "--server-side=auto"),
    OPTIONS,
  );
  const { values } = given;
  const tool = oneOf("--tool", values.tool, [...TOOLS]);
  if (!tool) throw new Failure(`Say what deploys this with --tool: ${TOOLS.join(", ")}.`);
  if (values["from-cluster"] && values.live.length > 0) throw new Failure("--live does not go with --from-cluster.");
  const needless = (["context", "save-dump"] as const).find((name) => values[name] !== undefined);
  if (needless && !values["from-cluster"]) throw new Failure(`--${needless} needs --from-cluster.`);
  const output = gate.open(values, ["yaml", "json"]);
  const isBrief = !values.verbose && output !== "json" && values.output !== "markdown";
  const presentation = { ...presentationOf(values, output), isBrief };
  // A tool's settings count unless a flag says otherwise, so `--prune=false` is not the same as no flag.
  const flag = (name: "server-side" | "force-conflicts" | "take-ownership" | "replace" | "prune") => {
    const isOff = args.includes(`--${name}=false`);
    if (isOff && values[name]) throw new Failure(`--${name} is given as both true and false.`);
    return isOff ? false : (values[name] ?? null);
  };
  const live = await readFiles(values.live, values.recursive);
  const screening = {
    input: "config",
    tool,
    needsTypes: true,
    namespace: values.namespace ?? null,
    presentation,
  } as const;
  const repository = await readRepository(chosen(mainPaths(given), values), screening, gate, live);
  const request: RehearseCall = {
    tool,
    release: values.release ?? null,
    namespace: values.namespace ?? null,
    kubernetes: serverOf(values),
    upgradeTo: values["upgrade-to"] ?? null,
    serverSide: flag("server-side"),
    forceConflicts: flag("force-conflicts"),
    takeOwnership: flag("take-ownership"),
    replace: flag("replace"),
    prune: flag("prune"),
    now: new Date().toISOString(),
    explain: true,
    manifests: repository.files,
    live,
    previous: values.previous.length > 0 ? await readFiles(values.previous, values.recursive) : null,
    schema: await readFiles(values.schema, values.recursive),
  };
  request.kubernetes.version ??= savedVersion(live);
  return { values, request, output, presentation, repository };
}

/** Fills in the request's dump and version. Returns a finding for each read that was refused. */
async function collect(
  request: RehearseCall,
  presentation: Presentation,
  context: string | undefined,
  file: string | undefined,
): Promise<Finding[]> {
  const collector = new Collector(new Kubectl(context));
  const lookups = () => call((engine) => engine.lookups(request, presentation));
  // Bad manifests are reported before anything is contacted.
  let wanted = lookups();
  request.kubernetes.version ??= await collector.kubectl.serverVersion();
  while (await collector.fetch(wanted)) {
    request.live = collector.files(file ?? "<cluster>");
    wanted = lookups();
  }
  if (file) saveDump(file, request.kubernetes.version, collector.dump);
  return [...collector.refusals].map((why) => ({
    code: "read-refused",
    severity: "error",
    message: `The cluster refuses a read, so this answer takes what it could not see to be absent, and may be wrong. ${why}`,
    fixes: [],
  }));
}

export function reportJson({ objects, findings, ...rest }: Rehearsed): object {
  const all = [...findings, ...objects.flatMap((object) => object.findings ?? [])];
  return {
    version: 1,
    ...rest,
    summary: { ...Object.fromEntries(countEffects(objects)), ...tally(all) },
    findings: findings.map(findingJson),
    upgrade: rest.upgrade && { ...rest.upgrade, findings: rest.upgrade.findings.map(findingJson) },
    objects: objects.map(({ text, diff, findings, ...object }) => ({
      ...object,
      object: text && parseJson(text),
      diff: hunks(diff),
      findings: findings?.map(findingJson),
    })),
  };
}

export const rehearse: Command = {
  summary: "Rehearse a whole release as Helm, Argo CD, Flux or kubectl would deploy it",
  usage: `Usage: fieldlens rehearse --tool TOOL (--from-cluster | --live FILE) [-f] FILE [OPTION...]

  helm upgrade web ./chart -n prod --dry-run=server | fieldlens rehearse --tool helm4 --from-cluster
  kustomize build . | fieldlens rehearse --tool flux --release apps --from-cluster

A FILE may be a folder, or - for standard input, and may be given more than once.

      --tool TOOL           ${TOOLS.join(", ")}
  -f, --filename FILE       The rendered manifests. Default: standard input
      --release NAME        The Helm release, Argo CD application or Flux Kustomization
      --from-cluster        Fetch the rest with your kubectl, by get and version only
      --context NAME        kubectl's context
      --save-dump FILE      Save what was fetched, Secrets included, for --live
      --live FILE           A dump. Without it and --from-cluster, the cluster is empty
      --previous FILE       What was deployed last, where the dump does not say
      --schema FILE         CRDs or OpenAPI documents. CRDs in the other inputs are used as well
${serverUsage(28, "the server's, or latest")}
      --upgrade-to VERSION  Also show where the deploy ends differently on that release
  -R, --recursive           Read the folders within a folder too
  -n, --namespace NAME      For objects that name none. Default: that of their live objects
      --server-side[=false] Apply on the server, or do not. Default: as the tool would
      --force-conflicts     Take fields from their owners
      --take-ownership      Let Helm adopt objects that are not its own
      --replace             Replace each object whole
      --prune[=false]       Delete what the manifests no longer have, or do not
  -v, --verbose             Show every note, and each object's diff
  -o, --output FORMAT       yaml for the resulting objects, json for the whole report
      --show-managed-fields Include managedFields in diffs
      --show-secrets        Do not mask the values of Secrets

${GATE_USAGE}`,

  async run(args, gate) {
    const { values, request, output, presentation, repository } = await parse(args, gate);
    const unread = values["from-cluster"]
      ? await collect(request, presentation, values.context, values["save-dump"])
      : [];
    const rehearsed = call((engine) =>
      engine.rehearseFiles(request, presentation, (counts) =>
        stderr.progress(`Explaining ${revive(counts).join(" of ")}`),
      ),
    );
    stderr.progress();
    const { kubernetes, upgrade } = rehearsed;
    // No tool deploys manifests that it cannot read.
    rehearsed.ok &&= repository.isComplete;
    rehearsed.findings.unshift(...unread);
    gate.siftRun(rehearsed);
    rehearsed.findings = [...repository.findings, ...rehearsed.findings];
    if (upgrade) upgrade.findings = gate.sift(nameFixes(upgrade.findings), { label: `On ${upgrade.kubernetes}` });

    if (output === "json") stdout.json(reportJson(rehearsed));
    else if (output) printObjects(rehearsed.objects);
    if (output !== "json" && gate.wantsProse) {
      const terminal = output ? stderr : stdout;
      terminal.print(renderRehearsed(rehearsed, terminal, values.verbose));
      if (upgrade) terminal.print(renderUpgrade(upgrade, kubernetes, terminal, values.verbose));
    }
    return gate.close(summaryOf(rehearsed));
  },
};
