// An audit of a dump, and of one ten times as large.
import { deployment } from "./inputs.mjs";
import { interleaved, timeOf } from "./timing.mjs";

export const DUMP_SIZES = [1000, 10_000];
const NOW = "2025-01-02T00:00:00Z";

/** The rounds of each size. Every tenth Deployment has a stale owner, and so a repair to work out. */
export async function measureAudit(engine, effort) {
  const config = deployment({ containers: [{ name: "api", image: "api:1" }] });
  const applied = (live) => engine.apply({ config, live, manager: "argocd-controller", now: NOW }).object;
  const [healthy, stale] = [applied(), applied(engine.create({ object: config, manager: "helm", now: NOW }).object)];
  const timers = DUMP_SIZES.map((size) => {
    const objects = Array.from({ length: size }, (_, number) => {
      const { metadata, ...rest } = number % 10 ? healthy : stale;
      return JSON.stringify({ ...rest, metadata: { ...metadata, name: `api-${number}` } });
    });
    const live = `{"apiVersion":"v1","kind":"List","items":[\n${objects.join(",\n")}\n]}`;
    const run = () => {
      if (engine.audit({ live }).findings.length !== size / 10) throw new Error("not every stale owner is found");
    };
    // The first run grows the wasm's memory, and `interleaved` would keep so slow a round as its only one.
    run();
    return (slice) => timeOf(run, slice);
  });
  return Object.values(await interleaved({ ...timers }, effort));
}
