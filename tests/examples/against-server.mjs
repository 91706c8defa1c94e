#!/usr/bin/env node
// Plays the examples on a real server: tools/cluster.sh node tests/examples/against-server.mjs
// Each step is judged against the server's own live object, and then the whole against `replay`. Both are
// answered as the release of the server at hand, whichever an example opens with.
import { isDeepStrictEqual } from "node:util";
import * as engine from "fieldlens";
import { isMap } from "../differential/json.mjs";
import { emptyResults, replay } from "../differential/judge/replay.mjs";
import { report } from "../differential/judge/report.mjs";
import { established, install, revise, uninstall } from "../differential/record/definitions.mjs";
import { Server, until } from "../differential/record/server.mjs";
import { collectionPath, objectPath, recordStep } from "../differential/record/step.mjs";
import { EXAMPLES } from "./examples.mjs";

const OPS = { kubectlApply: "kubectl-apply", kubectlReplace: "kubectl-replace" };
const CLUSTER_SCOPED = ["FlowSchema", "Node"];

const parsed = (input) => (typeof input === "string" ? engine.read(input).objects[0] : structuredClone(input));
const bodyOf = (step) => parsed(step.config ?? step.object ?? step.patch ?? step.edits);

function whyUnplayable({ version, schema, live, cache, steps }) {
  if (version > 1) return "its steps are runs of deploy tools";
  const schemas = [schema, ...steps.map((step) => step.schema)].filter(Boolean).map(parsed);
  if (schemas.some(({ spec }) => spec.conversion?.webhook)) return "the server would call a webhook";
  if (cache || steps.some((step) => step.cache)) return "a real cache cannot be made to lag";
  if (!schema && bodyOf(steps[0]).apiVersion.startsWith("example.com/")) return "a server needs a schema";
  return live ? "a live object cannot be put in place" : undefined;
}

function merged(target, patch) {
  if (!isMap(patch)) return patch;
  const changes = Object.entries(patch).map(([key, value]) => [
    key,
    value === null ? undefined : merged(target?.[key], value),
  ]);
  return JSON.parse(JSON.stringify({ ...target, ...Object.fromEntries(changes) }));
}

/** The request for a step. `after` is the object at the start and after each earlier step. */
function writeOf(step, after, namespace) {
  const { op, type: patchType, manager, force, serverSide, subresource, fieldValidation, readAt } = step;
  const read = after.at(readAt ?? -1);
  const body = step.edits ? merged(read, bodyOf(step)) : bodyOf(step);
  if (op !== "patch" && namespace) body.metadata.namespace = namespace;
  if (readAt !== undefined) body.metadata = { ...body.metadata, resourceVersion: read.metadata.resourceVersion };
  return { op: OPS[op] ?? op, patchType, manager, force, serverSide, subresource, fieldValidation, body };
}

/** The differential harness tells that a revision is being served by its printer column. */
function withColumn(definition, name) {
  definition.spec.versions[0].additionalPrinterColumns = [{ name, type: "string", jsonPath: ".kind" }];
  return definition;
}

/** Resolves to the recorded case and each step's answer, or to nothing if a step was no fair test. */
async function play(server, { id, scenario }, attempt) {
  const { apiVersion, kind, metadata } = bodyOf(scenario.steps[0]);
  const namespace = CLUSTER_SCOPED.includes(kind) ? undefined : `${id}-${attempt}`;
  const schemas = scenario.schema ? [parsed(scenario.schema)] : [];
  const subject = {
    name: metadata.name,
    namespace,
    plural: `${kind.toLowerCase()}s`,
    versions: [{ apiVersion }],
    definition: schemas[0],
  };
  const path = objectPath(subject, { apiVersion });
  if (namespace) await server.send("POST", "/api/v1/namespaces", { body: { metadata: { name: namespace } } });
  if (subject.definition) await install(server, subject).then(() => established(server, subject));
  const [steps, answers, after] = [[], [], [null]];
  try {
    for (const step of scenario.steps) {
      if (step.schema) {
        schemas.push(withColumn(parsed(step.schema), `r${schemas.length}`));
        await revise(server, { ...subject, definition: schemas.at(-1) });
      }
      if (step.op === "schema") answers.push({ ok: true, object: await server.read(path) });
      else {
        const write = writeOf(step, after, namespace);
        const { step: recorded } = await recordStep(server, subject, path, await server.read(path), write);
        if (!recorded) return undefined;
        steps.push(schemas.length ? { ...recorded, schema: schemas.length - 1 } : recorded);
        answers.push(recorded.expect);
      }
      after.push(await server.read(path));
    }
    return { recorded: { name: id, namespace, schemas, steps }, answers };
  } finally {
    await server.send("DELETE", path);
    if (subject.definition) {
      await uninstall(server, subject);
      const isGone = async () => (await server.send("GET", collectionPath(subject, { apiVersion }))).code === 404;
      await until(`the CRD of ${id} to go`, isGone);
    }
  }
}

const verdicts = (answers) => answers.map(({ ok }) => ok);

const [server, results] = [new Server(), emptyResults()];
const kubernetes = (await server.read("/version")).gitVersion;
for (const example of EXAMPLES) {
  const reason = whyUnplayable(example.scenario);
  if (reason) {
    console.log(`${example.id} is not played: ${reason}`);
    continue;
  }
  let played;
  for (let attempt = 1; !played && attempt <= 3; attempt++) played = await play(server, example, attempt);
  if (!played) throw new Error(`${example.id} could not be played fairly`);
  const steps = played.recorded.steps.map((step) => ({ ...step, kubernetes }));
  replay(engine, [{ ...played.recorded, steps }], results);
  const [onServer, inReplay] = [verdicts(played.answers), verdicts(engine.replay(example.text, { kubernetes }))];
  if (!isDeepStrictEqual(onServer, inReplay)) {
    const failure = { name: example.id, kind: "other verdicts in a replay", call: "replay", request: example.text };
    results.failures.push({
      ...failure,
      turn: onServer.findIndex((ok, index) => ok !== inReplay[index]),
      server: onServer,
      engine: inReplay,
    });
  }
}
server.close();
report(results, 10);
process.exitCode = results.failures.length || !results.passed ? 1 : 0;
