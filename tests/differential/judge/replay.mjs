// Replays recorded cases through the engine. It needs no server.
import { releaseOf } from "../release.mjs";
import { disagreement } from "./compare.mjs";
import { UNDECIDABLE } from "./undecidable.mjs";

const CALLS = {
  apply: ["apply", "config"],
  create: ["create", "object"],
  update: ["update", "object"],
  patch: ["patch", "patch"],
  "kubectl-apply": ["kubectlApply", "config"],
  "kubectl-replace": ["kubectlReplace", "object"],
};

/** The package's function and argument for a step. */
export function callOf(step, { namespace, schemas, ...recorded }) {
  const { op, body, text, patchType: type, schema, live, expect, dryRun, slip, ...options } = step;
  const [call, bodyName] = CALLS[op];
  const request = {
    ...releaseOf(recorded),
    ...options,
    type,
    namespace,
    [bodyName]: text ?? body,
    live: live ?? undefined,
    schema: typeof schema === "object" ? schema : schemas[schema],
  };
  return { call, request: Object.fromEntries(Object.entries(request).filter(([, value]) => value !== undefined)) };
}

export const send = (engine, call, request) => engine[call](request);

function judge(step, run) {
  let outcome;
  try {
    outcome = run();
  } catch (error) {
    const { ok, status, stderr } = step.expect;
    if (error.name === "InputError" && !ok && (!status || status.code === 400)) return {};
    return {
      failure: {
        sort: ok ? "false refusal" : undefined,
        kind: `the engine throws ${error.name}`,
        server: status?.message ?? stderr ?? "accepted",
        engine: error.message,
      },
    };
  }
  return { outcome, failure: disagreement(step, outcome) };
}

export const emptyResults = () => ({ passed: 0, failures: [], disclaimed: [], undecidable: [] });

/**
 * Adds to `results` what the engine makes of each step of `cases`, and returns them:
 * - `passed`, a count;
 * - `failures`, each `{ name, turn, kind, sort?, path?, slip?, server, engine, call, request }`;
 * - `disclaimed`, the kind of each disagreement in which the engine missed only what its caveats say it did not check;
 * - `undecidable`, the reason for each step that one of the rules in undecidable.mjs accounts for.
 */
export function replay(engine, cases, results = emptyResults()) {
  for (const recorded of cases) {
    const loaded = new Map();
    const load = (schema) => loaded.get(schema) ?? loaded.set(schema, engine.loadSchema(schema)).get(schema);
    const play = (step) => {
      const { call, request } = callOf(step, recorded);
      return judge(step, () => engine[call](request.schema ? { ...request, schema: load(request.schema) } : request));
    };
    for (const [turn, step] of recorded.steps.entries()) {
      const { outcome, failure } = play(step);
      const explains = ({ applies, readings }) =>
        applies(step, outcome, recorded) && readings(step, outcome, recorded).some((reading) => !play(reading).failure);
      const rule = failure && outcome && UNDECIDABLE.find(explains);
      if (rule) results.undecidable.push(rule.reason);
      else if (failure?.isDisclaimed) results.disclaimed.push(failure.kind);
      else if (failure)
        results.failures.push({ name: recorded.name, turn, slip: step.slip, ...failure, ...callOf(step, recorded) });
      else results.passed++;
    }
  }
  return results;
}
