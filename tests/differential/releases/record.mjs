// Plays seeded releases through a real deploy tool, and records each deploy as a step.
//
// A player is a file in players/. It exports `start(context)`, which is called once for each release with
// `{ server, random, folder, name, namespace, otherNamespace, group }` and returns:
// - `deploy({ objects, turn, random, live })`, which runs the tool and resolves to `{ request, ok, stderr }`.
//   `request` is the argument of `rehearse`; the dump is added as its `live` unless it has one.
// - `prepare(random)`, optional: the tool's other commands, which are run before the dump is taken.
// - `marks`, optional: merge patches in the tool's own terms, which other writers make now and then.
// - `claim(object, random)`, optional: an object as someone might prepare it for the tool to adopt.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Random } from "../generate/random.mjs";
import { installAll } from "../record/play.mjs";
import { Server } from "../record/server.mjs";
import { RELEASE } from "../release.mjs";
import { routeDefinition } from "./generate/definition.mjs";
import { candidates, chartAt, revision } from "./generate/objects.mjs";
import { otherCreate, otherWrite } from "./generate/others.mjs";
import { dump, pathOf } from "./objects.mjs";

const DEPLOYS = 5;

const isWritable = ({ kind, type }) => kind !== "CustomResourceDefinition" && type !== "helm.sh/release.v1";

/** Refusals are let pass: only the cluster that results is recorded. */
async function interfere(server, random, chart, place, player) {
  const live = (await dump(server, place)).filter(isWritable);
  for (let left = live.length && random.int(0, 4); left > 0; left--) {
    await server.send(...otherWrite(random, random.pick(live), player.marks));
  }
  if (!random.chance(0.3)) return;
  for (let left = random.int(1, 3); left > 0; left--) {
    const { object } = random.pick(candidates(chart.with({ variant: random.int(100, 999) }), place));
    if (await server.read(pathOf(object, place.namespace))) continue;
    await server.send(...otherCreate(random, player.claim?.(object, random) ?? object, place.namespace));
  }
}

async function playRelease(server, start, random, namespace) {
  const place = { name: "shop", namespace, otherNamespace: `${namespace}-other`, group: `${namespace}.example.com` };
  for (const name of [namespace, place.otherNamespace]) {
    const { ok, answer } = await server.send("POST", "/api/v1/namespaces", { body: { metadata: { name } } });
    if (!ok) throw new Error(answer.message);
  }
  const folder = mkdtempSync(join(tmpdir(), "release-"));
  try {
    const player = await start({ server, random: random.at("player"), folder, ...place });
    const steps = [];
    for (let turn = 0; turn < DEPLOYS; turn++) {
      const chart = chartAt(random, turn);
      await player.prepare?.(random.at(`prepare ${turn}`));
      await interfere(server, random.at(`others ${turn}`), chart, place, player);
      const live = await dump(server, place);
      const objects = revision(chart, place);
      const { request, ok, stderr } = await player.deploy({ objects, turn, random: random.at(`deploy ${turn}`), live });
      const expect = { ok, stderr: ok ? undefined : stderr, objects: await dump(server, place) };
      steps.push({ request: { live, ...request }, expect });
    }
    return { name: namespace, kubernetes: RELEASE.kubernetes, namespace, schemas: [routeDefinition()], steps };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Calls `onRelease` with each recorded release, in the order in which they finish. */
export async function recordReleases({ seed, releases, tools }, onRelease) {
  const server = new Server();
  await installAll(server, [{ definition: routeDefinition() }]);
  for (const tool of tools) {
    const { start } = await import(`./players/${tool}.mjs`);
    const play = async (number) => {
      const random = new Random(seed).at(tool).at(number);
      onRelease(await playRelease(server, start, random, `${tool}-${seed}-${number}`));
    };
    await Promise.all(Array.from({ length: releases }, (_, number) => server.inTurn(() => play(number))));
  }
  server.close();
}
