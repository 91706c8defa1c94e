// Plans scenarios from a seed and plays them against the server.
import { setTimeout as sleep } from "node:timers/promises";
import { customSubject } from "../custom/subject.mjs";
import { Random } from "../generate/random.mjs";
import { nextWrite } from "../generate/writes.mjs";
import { builtInSubject, KINDS } from "../kinds/index.mjs";
import { RELEASE } from "../release.mjs";
import { established, HOLD_MILLISECONDS, install, revise, uninstall } from "./definitions.mjs";
import { playMistakes } from "./mistakes.mjs";
import { Server, until } from "./server.mjs";
import { objectPath, recordStep } from "./step.mjs";

const NAMESPACE = "differential";
const BATCH = 50;
const WEIGHTS = { ...Object.fromEntries(KINDS.map(({ kind, weight = 1 }) => [kind, weight])), custom: 36 };

/** The share of a plain run's steps that are slips, and how many of them one object gets. */
const [SHARE_OF_SLIPS, SLIPS] = [0.5, 60];

/** The weights of the kinds that `--kind` names, or of all. */
function weightsOf(names) {
  const chosen = names?.split(",") ?? Object.keys(WEIGHTS);
  if (!chosen.every((kind) => kind in WEIGHTS)) throw new Error(`--kind takes ${Object.keys(WEIGHTS).join(", ")}`);
  return Object.fromEntries(chosen.map((kind) => [kind, WEIGHTS[kind]]));
}

function planMistakes(seed, steps, weights) {
  return Array.from({ length: Math.ceil(steps / SLIPS) }, (_, index) => {
    const random = new Random(seed).at(`mistakes ${index}`);
    const kind = random.weighted(weights);
    const name = `${kind.toLowerCase()}-${seed}-m${index}`;
    const subject = builtInSubject(kind, { name, index, namespace: NAMESPACE, random: random.at("subject") });
    return { name, subject, style: "mistakes", length: SLIPS, random };
  });
}

/** Each scenario depends only on the seed and its index, so one can be played again without the others. */
function plan({ seed, steps, kind, mistakes }) {
  const weights = weightsOf(kind);
  const { custom, ...builtIn } = weights;
  const slips = Object.keys(builtIn).length ? steps * (mistakes ? 1 : SHARE_OF_SLIPS) : 0;
  return [...planWrites(seed, steps - slips, weights), ...planMistakes(seed, slips, builtIn)];
}

function planWrites(seed, steps, weights) {
  const scenarios = [];
  for (let [index, planned] = [0, 0]; planned < steps; index++) {
    const random = new Random(seed).at(index);
    const kind = random.weighted(weights);
    const name = `${kind.toLowerCase()}-${seed}-${index}`;
    const identity = { name, index, namespace: NAMESPACE, random: random.at("subject") };
    const subject = kind === "custom" ? customSubject(identity) : builtInSubject(kind, identity);
    const style = random.weighted({ plain: 89, kubectl: 8.5, crowd: 2.5 });
    const length = style === "crowd" ? 20 : random.int(10, 14);
    scenarios.push({ name, subject, style, length, random });
    planned += length;
  }
  return scenarios;
}

async function play(server, { name, subject: original, style, length, random: source }, onDrop) {
  let subject = original;
  const schemas = subject.definition ? [subject.definition] : [];
  const isSlips = style === "mistakes";
  const steps = isSlips ? await playMistakes(server, { subject, length, random: source }, onDrop) : [];
  for (let turn = 0; !isSlips && turn < length; turn++) {
    const random = source.at(`turn ${turn}`);
    if (subject.revised && turn > 2 && random.chance(0.2)) {
      subject = subject.revised();
      schemas.push(subject.definition);
      await revise(server, subject);
    }
    const version = random.pick(subject.versions);
    const path = objectPath(subject, version);
    if (subject.isSettled) await until(`${name} to settle`, async () => subject.isSettled(await server.read(path)));
    const { step, dropped } = await server.inTurn(async () => {
      const live = await server.read(path);
      return recordStep(server, subject, path, live, nextWrite({ subject, version, live, style, turn, random }));
    });
    if (dropped) onDrop(dropped);
    else steps.push(schemas.length ? { ...step, schema: schemas.length - 1 } : step);
  }
  await server.inTurn(async () => {
    const path = objectPath(subject, subject.versions[0]);
    await server.send("PATCH", path, { body: { metadata: { finalizers: null } }, patchType: "merge" });
    await server.send("DELETE", path);
    if (subject.definition) await uninstall(server, subject);
  });
  return { name, ...RELEASE, namespace: subject.namespace, schemas, steps };
}

/** Installs a batch's CRDs, and resolves to the time from which they take creates without delay. */
async function prepare(server, batch) {
  const custom = batch.map(({ subject }) => subject).filter(({ definition }) => definition);
  for (const subject of custom) await install(server, subject);
  for (const subject of custom) await established(server, subject);
  return custom.length ? Date.now() + HOLD_MILLISECONDS : 0;
}

/** Yields the recorded cases a batch at a time. `onDrop` hears of each step that is left out. */
export async function* record(options, onDrop) {
  const pending = plan(options).filter(({ name }) => name.includes(options.case));
  const server = new Server();
  try {
    await server.send("POST", "/api/v1/namespaces", { body: { metadata: { name: NAMESPACE } } });
    let readyAt = await prepare(server, pending.slice(0, BATCH));
    while (pending.length) {
      const batch = pending.splice(0, BATCH);
      // The next batch's CRDs wait out their hold while this one plays.
      const nextReadyAt = await prepare(server, pending.slice(0, BATCH));
      await sleep(Math.max(0, readyAt - Date.now()));
      yield await Promise.all(batch.map((scenario) => play(server, scenario, onDrop)));
      readyAt = nextReadyAt;
    }
  } finally {
    server.close();
  }
}
