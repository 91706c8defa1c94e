import { type Command, Exit, FILE_OPTIONS, oneOf, parseOptions } from "../command.js";
import { annotate, type Finding, InputError, owners, read } from "../engine.js";
import { mainPaths } from "../files.js";
import { asFinding, findingJson, type Located, locate, renderFinding } from "../findings.js";
import { type Entry, identityOf, inputOf, memberAt, nonEmpty, readEntries, title } from "../objects.js";
import { placeIn } from "../place.js";
import { Schemas } from "../schemas.js";
import { isSecret, maskObject } from "../secrets.js";
import { type Line, paint, stderr, stdout } from "../terminal.js";

const OPTIONS = {
  ...FILE_OPTIONS,
  schema: { type: "string", multiple: true, default: [] as string[] },
  "show-secrets": { type: "boolean", default: false },
} as const;

/** Some objects have no owners, such as a namespace's default ServiceAccount. A dump in which none has any is suspect. */
function missingOwners(entries: Entry[]): Located[] {
  const [first] = entries;
  if (!first || entries.some(({ value }) => memberAt(value, "metadata", "managedFields"))) return [];
  const message =
    "There is no metadata.managedFields here, so there are no owners to show. kubectl hides them unless asked: use `kubectl get -o yaml --show-managed-fields`.";
  return [{ code: "managed-fields-missing", severity: "warning", message, place: placeIn(first), fixes: [] }];
}

function noSchema(entry: Entry): Finding {
  const message = `There is no schema for ${identityOf(entry.value).kind}, so the items of its lists may be shown without their owners. Give its CRD with --schema.`;
  return { code: "no-schema", severity: "warning", message, input: "live", fixes: [] };
}

function colourComment(line: string): Line {
  const at = line.lastIndexOf("  # ");
  return at > 0 && line.slice(0, at).trim() ? [line.slice(0, at), paint("cyan", line.slice(at))] : line;
}

export const blame: Command = {
  summary: "Show who owns each field of live objects",
  usage: `Usage: fieldlens blame [-f] FILE [OPTION...]

  kubectl get deployments -o yaml --show-managed-fields | fieldlens blame

A FILE may be a folder, or - for standard input, and may be given more than once.

  -f, --filename FILE  The live objects. Default: standard input
      --schema FILE    CRDs or OpenAPI documents. CRDs among the objects are used as well
  -R, --recursive      Read the folders within a folder too
  -o, --output FORMAT  yaml with owners as comments (the default), or json for each path and its owners
      --show-secrets   Do not mask the values of Secrets`,

  async run(args) {
    const given = parseOptions(args, OPTIONS);
    const { recursive, schema: schemaPaths, "show-secrets": showSecrets } = given.values;
    const isJson = oneOf("-o", given.values.output, ["yaml", "json"]) === "json";
    const paths = mainPaths(given);
    const entries = nonEmpty(await readEntries(paths, recursive, showSecrets), paths);
    const documents = await readEntries(schemaPaths, recursive, showSecrets);
    if (schemaPaths.length > 0) nonEmpty(documents, schemaPaths);
    const schemas = new Schemas(documents, [...entries, ...documents]);
    stderr.progress();

    const findings = missingOwners(entries);
    const unknownKinds = new Set<string>();
    const objects: object[] = [];
    let separator: string[] = [];
    for (const [done, entry] of entries.entries()) {
      if (isJson || !process.stdout.isTTY) stderr.progress(`Annotating ${done + 1} of ${entries.length}`);
      const identity = identityOf(entry.value);
      const live = isSecret(entry.value) && !showSecrets ? maskObject(entry.value) : entry.value;
      const add = (finding: Finding) => findings.push(locate(finding, { live: entry, input: entry }, showSecrets));
      try {
        schemas.with(entry, ({ schema }) => {
          if (isJson) objects.push({ ...identity, ...placeIn(entry), fields: owners({ live, schema }) });
          else stdout.print([...separator, ...annotate({ live, schema }).split("\n").slice(0, -1).map(colourComment)]);
          separator = ["---"];
          if (schema || entry.isBuiltIn || isJson || unknownKinds.has(identity.kind)) return;
          unknownKinds.add(identity.kind);
          add(noSchema(entry));
        });
        if (entry.hasRepeatedKeys) read(inputOf(entry)).findings.forEach(add);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        add({ ...asFinding(error), message: `${title(identity)}: ${error.detail}` });
      }
    }
    stderr.progress();
    if (isJson) stdout.json({ version: 1, objects, findings: findings.map(findingJson) });
    else stderr.print(findings.flatMap((finding) => renderFinding(finding, stderr)));
    return findings.some(({ severity }) => severity === "error") ? Exit.badInput : Exit.fine;
  },
};
