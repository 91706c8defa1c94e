// Plays scenarios that are written in the short form.
import { setTimeout as sleep } from "node:timers/promises";
import { established, HOLD_MILLISECONDS, install, revise } from "./definitions.mjs";
import { objectPath, recordStep } from "./step.mjs";
import { subjectOf, writeOf } from "./written.mjs";

/** Installs the CRDs of subjects, and waits until they take writes without delay. */
export async function installAll(server, subjects) {
  const custom = subjects.filter(({ definition }) => definition);
  for (const subject of custom) await install(server, subject);
  for (const subject of custom) await established(server, subject);
  if (custom.length) await sleep(HOLD_MILLISECONDS);
}

/** Resolves to the recorded steps, each with its `definition`, and the subject as they leave it. */
export async function playWritten(server, scenario, name, pause = 0) {
  let subject = subjectOf(scenario, name);
  const steps = [];
  for (const [turn, written] of scenario.steps.entries()) {
    if (written.revise) {
      subject = subjectOf({ ...scenario, ...written.revise }, name, turn);
      await revise(server, subject);
      continue;
    }
    await sleep(pause);
    const path = objectPath(subject, subject.version(written.version));
    const { step, dropped } = await server.inTurn(async () => {
      const live = await server.read(path);
      return recordStep(server, subject, path, live, writeOf(written, subject, live));
    });
    const where = `"${scenario.name}", step ${turn + 1}`;
    if (dropped) throw new Error(`${where}: ${dropped}`);
    // A scenario that the server answers otherwise than its author meant does not test what its name says.
    const { status } = step.expect;
    if (status?.code !== written.refused) {
      throw new Error(`${where}: the server answers ${status ? `${status.code}, ${status.message}` : "with success"}`);
    }
    steps.push({ ...step, warns: written.warns, definition: subject.definition });
  }
  return { steps, subject };
}

/** Waits for all, so that one run names every failure. */
export async function allOrFail(promises) {
  const settled = await Promise.allSettled(promises);
  const failures = settled.filter(({ reason }) => reason).map(({ reason }) => reason.message);
  if (failures.length) throw new Error(failures.join("\n"));
  return settled.map(({ value }) => value);
}
