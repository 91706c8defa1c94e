import { call } from "./engine.js";
import { InputError } from "./error.js";
import type { LintReport } from "./generated.js";
import { optionalServer } from "./options.js";
import { Schema } from "./schema.js";
import type { Source } from "./source.js";
import type { Finding, Input, Server } from "./types.js";
import { warnOfUnknown } from "./unknown.js";
import { nameFixes, REQUEST_OPTIONS } from "./write.js";

/** The engine sends only the stretch of a text that a fix changes. The rest is the caller's own. */
function withWholeTexts({ findings, splices }: LintReport, sources: readonly Source[]): Finding[] {
  const whole = (input: Input, index: number): Input => {
    const [given = "", splice] = [sources[index]?.text, typeof input === "string" && splices.shift()];
    return splice ? given.slice(0, splice.start) + splice.text + given.slice(splice.end) : input;
  };
  for (const { request } of findings.flatMap(({ fixes }) => fixes)) {
    if (Array.isArray(request.schema)) request.schema = request.schema.map(whole);
  }
  return findings;
}

/** Checks a schema's lists and its conversion webhook. Each fix has the mended schema in `request.schema`. */
export function lint(schema: Schema | Input | readonly Input[], options?: Server): Finding[] {
  const kubernetes = optionalServer(options);
  warnOfUnknown(options, REQUEST_OPTIONS);
  try {
    const loaded = Schema.from(schema);
    const report = Schema.with(loaded, (number) => call((engine) => engine.lint(number, kubernetes)));
    return nameFixes(withWholeTexts(report, Schema.sourcesOf(loaded)));
  } catch (error) {
    // Objects that are no schemas are passed over, and a chart need not have a CRD.
    if (error instanceof InputError && error.code === "wrong-input") return [];
    throw error;
  }
}
