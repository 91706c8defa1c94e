import { type Command, count, FILE_OPTIONS, parseOptions } from "../command.js";
import { call, revive } from "../engine.js";
import { mainPaths, readFiles } from "../files.js";
import { findingJson, renderFinding } from "../findings.js";
import { GATE_OPTIONS, GATE_USAGE } from "../gate.js";
import { chosen, readRepository } from "../repository.js";
import { presentationOf } from "../result.js";
import { answeredAs, releaseOf, SERVER_OPTIONS, serverOf, serverUsage } from "../server.js";
import { type Line, paint, stderr, stdout } from "../terminal.js";

const OPTIONS = {
  ...FILE_OPTIONS,
  ...SERVER_OPTIONS,
  ...GATE_OPTIONS,
  schema: { type: "string", multiple: true, default: [] as string[] },
  "show-secrets": { type: "boolean", default: false },
} as const;

function colourComment(line: string): Line {
  const at = line.lastIndexOf("  # ");
  return at > 0 && line.slice(0, at).trim() ? [line.slice(0, at), paint("cyan", line.slice(at))] : line;
}

export const blame: Command = {
  summary: "Show who owns each field of live objects",
  usage: `Usage: fieldlens blame [-f] FILE [OPTION...]

  kubectl get deployments -o yaml --show-managed-fields | fieldlens blame

A FILE may be a folder, or - for standard input, and may be given more than once.

  -f, --filename FILE       The live objects. Default: standard input
      --schema FILE         CRDs or OpenAPI documents. CRDs among the objects are used as well
${serverUsage(28)}
  -R, --recursive           Read the folders within a folder too
  -o, --output FORMAT       yaml with owners as comments (the default), or json for each path and its owners
      --show-secrets        Do not mask the values of Secrets

${GATE_USAGE}`,

  async run(args, gate) {
    const given = parseOptions(args, OPTIONS);
    const { values } = given;
    const output = gate.open(values, ["yaml", "json"]);
    const hasText = output === "yaml" || (!output && gate.wantsProse);
    const isJson = output === "json";
    const kubernetes = serverOf(values);
    const release = releaseOf(kubernetes);
    const presentation = presentationOf(values, output ?? "yaml");
    const screening = { input: "live", needsTypes: false, presentation } as const;
    const dump = await readRepository(chosen(mainPaths(given), values), screening, gate);
    const schema = await readFiles(values.schema, values.recursive);
    const request = { kubernetes, live: dump.files, schema, presentation };
    stderr.progress();

    const objects: object[] = [];
    const ofObjects = call((engine) =>
      engine.blameFiles(request, (answer) => {
        const { identity, fields, text, total } = revive(answer);
        const separator = objects.length > 0 ? ["---"] : [];
        if (text && hasText) stdout.print([...separator, ...text.split("\n").slice(0, -1).map(colourComment)]);
        objects.push({ ...identity, fields });
        if (isJson || !process.stdout.isTTY) stderr.progress(`Annotated ${objects.length} of ${total}`);
      }),
    );
    stderr.progress();
    const findings = [...dump.findings, ...gate.siftFaults(ofObjects)];
    if (isJson) stdout.json({ version: 1, kubernetes: release, objects, findings: findings.map(findingJson) });
    else if (gate.wantsProse) stderr.print(findings.flatMap((finding) => renderFinding(finding, stderr)));
    // The output is YAML for a pipe, so only a person at a terminal is told.
    if (!isJson && gate.wantsProse && process.stderr.isTTY) stderr.print([answeredAs(release)]);
    return gate.close({ headline: count(objects.length, "object"), kubernetes: release });
  },
};
