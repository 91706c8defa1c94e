import { type Command, count, Exit, FILE_OPTIONS, oneOf, parseOptions } from "../command.js";
import { lint as lintSchema, toYaml } from "../engine.js";
import { mainPaths } from "../files.js";
import { describeTally, findingJson, locate, renderFinding, tally } from "../findings.js";
import { nonEmpty, readEntries } from "../objects.js";
import { load, onlySchemas } from "../schemas.js";
import { paint, stderr, stdout } from "../terminal.js";

export const lint: Command = {
  summary: "Check CRDs for faults that show only when somebody applies",
  usage: `Usage: fieldlens lint [-f] FILE [OPTION...]

  fieldlens lint config/crd/bases

A FILE may be a folder, or - for standard input, and may be given more than once.

  -f, --filename FILE  CRDs or other schemas. Other objects are passed over. Default: standard input
  -R, --recursive      Read the folders within a folder too
  -o, --output FORMAT  json or yaml, in which each fix has the mended schema`,

  async run(args) {
    const given = parseOptions(args, FILE_OPTIONS);
    const output = oneOf("-o", given.values.output, ["yaml", "json"]);
    const paths = mainPaths(given);
    const schemas = onlySchemas(nonEmpty(await readEntries(paths, given.values.recursive, false), paths));
    const findings = schemas.flatMap((schema, done) => {
      stderr.progress(`Checking ${done + 1} of ${schemas.length}`);
      return lintSchema(load([schema])).map((finding) => locate(finding, { schema }, false));
    });
    stderr.progress();

    const summary = { schemas: schemas.length, ...tally(findings) };
    const report = () => ({ version: 1, summary, findings: findings.map(findingJson) });
    if (output === "json") stdout.json(report());
    else if (output === "yaml") stdout.print(toYaml(report()).split("\n").slice(0, -1));
    else {
      for (const finding of findings) stdout.print([...renderFinding(finding, stdout), ""]);
      stdout.print([paint("bold", `${count(schemas.length, "schema")}: ${describeTally(findings)}.`)]);
    }
    return summary.errors > 0 ? Exit.refused : Exit.fine;
  },
};
