#!/usr/bin/env node
// Loads a real server's OpenAPI v2 and v3 documents as the schema, and replays recorded steps with them.
// Built-in kinds must come out as with the built-in table. For custom kinds it reports how far they are from the CRD,
// and each answer that differs must come with a warning.
// Usage: tools/cluster.sh node tests/differential/openapi.mjs [RECORDING]
import { isDeepStrictEqual } from "node:util";
import * as engine from "fieldlens";
import { committedCases } from "./fixtures.mjs";
import { callOf, send } from "./judge/replay.mjs";
import { Tally } from "./judge/report.mjs";
import { established, install } from "./record/definitions.mjs";
import { openApiPath, published } from "./record/published.mjs";
import { Server } from "./record/server.mjs";
import { readRecording } from "./recording.mjs";

const CUSTOM_CASES = 25;

function answer(call, request) {
  try {
    return send(engine, call, request);
  } catch (error) {
    if (error.name !== "InputError") throw error;
    return { status: { code: error.name, message: error.message } };
  }
}

function difference(expected, actual) {
  const verdict = ({ status }) => status?.code ?? "accepted";
  const owners = ({ object }) => object?.metadata.managedFields;
  if (verdict(expected) !== verdict(actual)) return `${verdict(expected)} becomes ${verdict(actual)}`;
  if (!isDeepStrictEqual(owners(expected), owners(actual))) return "other owners";
  if (!isDeepStrictEqual(expected.object, actual.object)) return "another object";
  return isDeepStrictEqual(expected.status, actual.status) ? "the same" : "another message";
}

function compare(recorded, steps, schema, tally) {
  return steps.flatMap((step) => {
    const { call, request } = callOf(step, recorded);
    const [expected, actual] = [answer(call, request), answer(call, { ...request, schema })];
    const found = difference(expected, actual);
    const isWarned = actual.warnings?.some((warning) => warning.includes("OpenAPI document"));
    tally.add(found);
    const messages = [expected, actual].map(({ status }) => `\n  ${status?.message.slice(0, 300) ?? "accepted"}`);
    return found === "the same" || isWarned
      ? []
      : `${recorded.name}, step ${steps.indexOf(step)}: ${found}${messages.join("")}`;
  });
}

async function builtInDocuments(server, format) {
  if (format === "OpenAPI v2") return [await server.read(openApiPath(format))];
  // The index is JSON that is not served as such.
  const index = JSON.parse((await server.read("/openapi/v3")).message);
  const paths = Object.keys(index.paths).filter((path) => /\/v\d\w*$/.test(path));
  return Promise.all(paths.map((path) => server.read(`/openapi/v3/${path}`)));
}

function judge(failures, cases) {
  for (const failure of failures.slice(0, 10)) console.log(failure);
  if (failures.length || !cases.length) process.exitCode = 1;
}

async function checkBuiltIn(server, format, cases) {
  const [schema, tally] = [engine.loadSchema(await builtInDocuments(server, format)), new Tally()];
  const failures = cases.flatMap((recorded) => compare(recorded, recorded.steps, schema, tally));
  tally.print(`Built-in kinds with ${format} in place of the table`);
  judge(failures, cases);
}

async function checkCustom(server, format, cases) {
  const [failures, tally] = [[], new Tally()];
  for (const recorded of cases) {
    const { group, versions } = recorded.schemas[0].spec;
    const documents = [];
    for (const { name } of versions) documents.push(await published(server, format, `${group}/${name}`));
    const steps = recorded.steps.filter(({ schema }) => schema === 0);
    failures.push(...compare(recorded, steps, engine.loadSchema(documents), tally));
  }
  tally.print(`Custom kinds with ${format} in place of the CRD`);
  judge(failures, cases);
}

const cases = process.argv[2] ? [...readRecording(process.argv[2])] : committedCases();
const builtIn = cases.filter(({ schemas }) => !schemas.length);
const custom = cases.filter(({ schemas }) => schemas.length).slice(0, CUSTOM_CASES);
const formats = ["OpenAPI v2", "OpenAPI v3"];
const server = new Server();
try {
  for (const format of formats) await checkBuiltIn(server, format, builtIn);
  for (const { schemas } of custom) await install(server, { definition: schemas[0] });
  for (const { schemas } of custom) await established(server, { definition: schemas[0] });
  for (const format of formats) await checkCustom(server, format, custom);
} finally {
  server.close();
}
