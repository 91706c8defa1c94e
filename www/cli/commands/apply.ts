import { type Command, count, Failure, FILE_OPTIONS, oneOf, parseOptions } from "../command.js";
import { type AnyMethod, call, type Finding, type Fix, type Identity, revive } from "../engine.js";
import { mainPaths, readFiles } from "../files.js";
import { describeTally, findingJson, labelled, renderFinding } from "../findings.js";
import { about, GATE_OPTIONS, GATE_USAGE } from "../gate.js";
import { chosen, readRepository } from "../repository.js";
import {
  describeVerdicts,
  outcomeOf,
  presentationOf,
  printObjects,
  type Result,
  renderResult,
  resultJson,
  resultOf,
  sifted,
  summaryJson,
  title,
} from "../result.js";
import { answeredAs, releaseOf, SERVER_OPTIONS, serverFlags, serverOf, serverUsage, shellWord } from "../server.js";
import { type Line, paint, stderr, stdout, type Terminal } from "../terminal.js";

const OPTIONS = {
  ...FILE_OPTIONS,
  ...SERVER_OPTIONS,
  ...GATE_OPTIONS,
  live: { type: "string", multiple: true, default: [] as string[] },
  schema: { type: "string", multiple: true, default: [] as string[] },
  namespace: { type: "string", short: "n" },
  "field-manager": { type: "string" },
  "force-conflicts": { type: "boolean", default: false },
  subresource: { type: "string" },
  validate: { type: "string" },
  "server-side": { type: "boolean", default: false },
  "client-side": { type: "boolean", default: false },
  raw: { type: "boolean", default: false },
  "show-managed-fields": { type: "boolean", default: false },
  "show-secrets": { type: "boolean", default: false },
} as const;

const VALIDATION = { strict: "Strict", true: "Strict", warn: "Warn", ignore: "Ignore", false: "Ignore" } as const;

const OBJECTS_PER_WRITE = 20;

interface Preview {
  identity: Identity;
  result: Result;
}

/** What kubectl's own spellings mean here. */
function respelled(arg: string, index: number, args: string[]): string {
  // Server-side is the default here, so kubectl's way of turning it off has to be heard.
  if (arg === "--server-side=false") return "--client-side";
  // kubectl never takes the next word for the mode. Here a word that names one is.
  return arg === "--validate" && !Object.hasOwn(VALIDATION, args[index + 1] ?? "") ? "--validate=strict" : arg;
}

function parse(args: string[]) {
  const given = parseOptions(args.map(respelled), OPTIONS);
  const { values } = given;
  const clash = (["server-side", "raw", "force-conflicts", "subresource"] as const).find((name) => values[name]);
  if (values["client-side"] && clash) throw new Failure(`--${clash} does not go with client-side apply.`);
  if (values.raw && !values["field-manager"]) throw new Failure("--raw needs --field-manager.");
  const validate = oneOf("--validate", values.validate, ["strict", "warn", "ignore", "true", "false"]);
  const options = {
    manager: values["field-manager"] ?? null,
    namespace: values.namespace ?? null,
    force: values["force-conflicts"],
    subresource: oneOf("--subresource", values.subresource, ["status", "scale"]) ?? null,
    fieldValidation: validate ? VALIDATION[validate] : null,
    now: new Date().toISOString(),
  };
  const method: AnyMethod = values.raw ? "apply" : values["client-side"] ? "kubectlApply" : "kubectlServerSideApply";
  return { values, options, method, paths: mainPaths(given) };
}

function flagsFor(fix: Fix): string {
  const { force, manager, serverSide, schema } = fix.request;
  const flags = [
    force && "--force-conflicts",
    manager && `--field-manager=${shellWord(manager)}`,
    serverSide && "--server-side",
    serverFlags(fix),
  ];
  return schema ? "in the schema" : flags.filter(Boolean).join(" ");
}

function report(previews: Preview[], ofFiles: Finding[], release: string, terminal: Terminal, hasDiffs: boolean): void {
  terminal.print(ofFiles.flatMap((finding) => [...renderFinding(finding, terminal), ""]));
  // What is said of a schema, of having none or of the release is the same for each object of its kind.
  const said = new Set<string>();
  const isNews = ({ code, input, severity, message }: Finding) =>
    (input !== "schema" && code !== "other-release") ||
    severity === "error" ||
    (!said.has(message) && said.add(message));
  const lines: Line[][] = [];
  for (const { identity, result } of previews) {
    const findings = result.findings.filter(isNews);
    const isQuiet = findings.length === 0 && (hasDiffs ? result.verdict === "unchanged" : !result.status);
    if (!isQuiet) lines.push(renderResult(title(identity), { ...result, findings }, terminal, flagsFor));
    if (lines.length === OBJECTS_PER_WRITE) terminal.print(lines.splice(0).flat());
  }
  terminal.print(lines.flat());
  const results = previews.map(({ result }) => result);
  const findings = describeTally([...ofFiles, ...results.flatMap((result) => result.findings)]);
  terminal.print([
    answeredAs(release),
    paint("bold", `${count(results.length, "object")}: ${describeVerdicts(results)}. ${findings}.`),
  ]);
}

export const apply: Command = {
  summary: "Preview applying objects to a dump of live ones",
  usage: `Usage: fieldlens apply --live FILE -f FILE [OPTION...]

  fieldlens apply --live live.yaml -f manifests/

For what Helm, Argo CD or Flux deploys, use \`fieldlens rehearse\`.

A FILE may be a folder, or - for standard input, and may be given more than once.

  -f, --filename FILE       The objects to apply
      --live FILE           From kubectl get -o yaml --show-managed-fields. Without it, every object is new
      --schema FILE         CRDs or OpenAPI documents. CRDs in the other inputs are used as well
${serverUsage(28)}
  -R, --recursive           Read the folders within a folder too
  -n, --namespace NAME      As in kubectl, which refuses objects of another. Default: that of their live objects
      --field-manager NAME  Default: kubectl's own
      --force-conflicts     Take fields from their owners
      --subresource NAME    status or scale
      --validate MODE       strict, warn or ignore. On its own, strict
      --server-side         As kubectl apply --server-side. This is the default
      --client-side         As plain kubectl apply. The same as --server-side=false
      --raw                 One apply request and none of kubectl's extras, as a controller sends it
  -o, --output FORMAT       yaml for the resulting objects, json for the whole report
      --show-managed-fields Include managedFields in diffs
      --show-secrets        Do not mask the values of Secrets

${GATE_USAGE}`,

  async run(args, gate) {
    const { values, options, method, paths } = parse(args);
    const output = gate.open(values, ["yaml", "json"]);
    const kubernetes = serverOf(values);
    const release = releaseOf(kubernetes);
    const presentation = presentationOf(values, output);
    const live = await readFiles(values.live, values.recursive);
    const schema = await readFiles(values.schema, values.recursive);
    const tool = values.raw ? null : "kubectl";
    const [namespace, isLenient] = [options.namespace, (options.fieldValidation ?? "Strict") !== "Strict"];
    const screening = { input: "config", tool, needsTypes: false, isLenient, namespace, presentation } as const;
    const { files: configs, findings } = await readRepository(chosen(paths, values), screening, gate, live);
    const request = { kubernetes, method, options, configs, live, schema, presentation };
    const previews: Preview[] = [];
    const liveCount = call((engine) =>
      engine.applyFiles(request, (answer) => {
        const { identity, result, total } = revive(answer);
        previews.push({
          identity,
          result: sifted(resultOf(result), gate, { ...about(identity), file: identity.file }),
        });
        stderr.progress(`Applied ${previews.length} of ${total}`);
      }),
    );
    stderr.progress();
    const results = previews.map(({ result }) => result);

    if (output === "json") {
      stdout.json({
        version: 1,
        kubernetes: release,
        summary: summaryJson(results, findings),
        findings: findings.map(findingJson),
        objects: previews.map(({ identity, result }) => ({ ...identity, ...resultJson(result) })),
      });
    } else if (output === "yaml") {
      printObjects(results);
      const withoutDiffs = previews.map((one) => ({ ...one, result: { ...one.result, diff: "" } }));
      if (gate.wantsProse) report(withoutDiffs, findings, release, stderr, false);
    } else if (gate.wantsProse) {
      report(previews, findings, release, stdout, true);
    }
    // Right for a first install, and just what a failed or mistaken export would look like.
    if (values.live.length > 0 && !values.quiet && results.every(({ verdict }) => verdict === "created")) {
      const message = `--live has ${count(liveCount, "object")} and no twin of any config, so all are taken as new.`;
      stderr.print(labelled("warning:", "yellow", message, stderr));
    }
    return gate.close({
      headline: `${count(results.length, "object")}: ${describeVerdicts(results)}`,
      kubernetes: release,
      ...outcomeOf(previews.map(({ identity, result }) => [title(identity), result])),
    });
  },
};
