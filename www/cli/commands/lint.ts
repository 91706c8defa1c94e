import { type Command, count, Exit, FILE_OPTIONS, oneOf, parseOptions } from "../command.js";
import { call, type Finding, nameFixes, revive, toYaml } from "../engine.js";
import { mainPaths, readFiles } from "../files.js";
import { describeTally, findingJson, renderFinding, tally } from "../findings.js";
import { answeredAs, releaseOf, SERVER_OPTIONS, serverOf, serverUsage } from "../server.js";
import { paint, stderr, stdout } from "../terminal.js";

export const lint: Command = {
  summary: "Check CRDs for faults that show only when somebody applies",
  usage: `Usage: fieldlens lint [-f] FILE [OPTION...]

  fieldlens lint config/crd/bases

A FILE may be a folder, or - for standard input, and may be given more than once.

  -f, --filename FILE       CRDs or other schemas. Other objects are passed over. Default: standard input
${serverUsage(28)}
  -R, --recursive           Read the folders within a folder too
  -o, --output FORMAT       json or yaml, in which each fix has the mended schema`,

  async run(args) {
    const given = parseOptions(args, { ...FILE_OPTIONS, ...SERVER_OPTIONS });
    const output = oneOf("-o", given.values.output, ["yaml", "json"]);
    const kubernetes = serverOf(given.values);
    const release = releaseOf(kubernetes);
    const files = await readFiles(mainPaths(given), given.values.recursive);
    const schemas: Finding[][] = [];
    call((engine) =>
      engine.lintFiles(files, kubernetes, (answer) => {
        const { findings, total } = revive(answer);
        schemas.push(nameFixes(findings));
        stderr.progress(`Checked ${schemas.length} of ${total}`);
      }),
    );
    const findings = schemas.flat();
    stderr.progress();

    const summary = { schemas: schemas.length, ...tally(findings) };
    const report = () => ({ version: 1, kubernetes: release, summary, findings: findings.map(findingJson) });
    if (output === "json") stdout.json(report());
    else if (output === "yaml") stdout.print(toYaml(report()).split("\n").slice(0, -1));
    else {
      for (const finding of findings) stdout.print([...renderFinding(finding, stdout), ""]);
      stdout.print([
        answeredAs(release),
        paint("bold", `${count(schemas.length, "schema")}: ${describeTally(findings)}.`),
      ]);
    }
    return summary.errors > 0 ? Exit.refused : Exit.fine;
  },
};
