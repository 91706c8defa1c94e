import { type Command, count, FILE_OPTIONS, parseOptions } from "../command.js";
import { call, type Finding, nameFixes, revive, toYaml } from "../engine.js";
import { mainPaths } from "../files.js";
import { describeTally, findingJson, renderFinding, tally } from "../findings.js";
import { GATE_OPTIONS, GATE_USAGE } from "../gate.js";
import { chosen, readRepository } from "../repository.js";
import { presentationOf } from "../result.js";
import { answeredAs, releaseOf, SERVER_OPTIONS, serverOf, serverUsage } from "../server.js";
import { paint, stderr, stdout } from "../terminal.js";

export const lint: Command = {
  summary: "Check CRDs for what the server refuses, and for faults that show only when somebody applies",
  usage: `Usage: fieldlens lint [-f] FILE [OPTION...]

  fieldlens lint config/crd/bases

A FILE may be a folder, or - for standard input, and may be given more than once.

  -f, --filename FILE       CRDs or other schemas. Other objects are passed over. Default: standard input
${serverUsage(28)}
  -R, --recursive           Read the folders within a folder too
  -o, --output FORMAT       json or yaml, in which each fix has the mended schema

${GATE_USAGE}`,

  async run(args, gate) {
    const given = parseOptions(args, { ...FILE_OPTIONS, ...SERVER_OPTIONS, ...GATE_OPTIONS });
    const output = gate.open(given.values, ["yaml", "json"]);
    const kubernetes = serverOf(given.values);
    const release = releaseOf(kubernetes);
    // The YAML is that of the JSON report.
    const presentation = presentationOf({ "show-secrets": false }, output && "json");
    const screening = { input: "schema", needsTypes: false, presentation } as const;
    const { files, findings: ofFiles } = await readRepository(chosen(mainPaths(given), given.values), screening, gate);
    const schemas: Finding[][] = [];
    call((engine) =>
      engine.lintFiles(files, kubernetes, presentation, (answer) => {
        const { findings, isUnusable, total } = revive(answer);
        schemas.push(isUnusable ? gate.siftFaults(findings) : gate.sift(nameFixes(findings)));
        stderr.progress(`Checked ${schemas.length} of ${total}`);
      }),
    );
    const findings = [...ofFiles, ...schemas.flat()];
    stderr.progress();

    const summary = { schemas: schemas.length, ...tally(findings) };
    const report = () => ({ version: 1, kubernetes: release, summary, findings: findings.map(findingJson) });
    if (output === "json") stdout.json(report());
    else if (output === "yaml") stdout.print(toYaml(report()).split("\n").slice(0, -1));
    else if (gate.wantsProse) {
      for (const finding of findings) stdout.print([...renderFinding(finding, stdout), ""]);
      stdout.print([
        answeredAs(release),
        paint("bold", `${count(schemas.length, "schema")}: ${describeTally(findings)}.`),
      ]);
    }
    return gate.close({ headline: count(schemas.length, "schema"), kubernetes: release });
  },
};
