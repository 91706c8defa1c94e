// A release of many objects, rehearsed as a whole and written one by one.
import { deployment } from "./inputs.mjs";
import { interleaved, timeOf } from "./timing.mjs";

export const RELEASE_SIZE = 500;
const NOW = "2025-01-02T00:00:00Z";

function manifest(number, image) {
  const { metadata, ...rest } = deployment({ containers: [{ name: "api", image }] });
  return JSON.stringify({ ...rest, metadata: { ...metadata, name: `api-${number}` } });
}

/** For each tool, with and without `explain`: the rounds of the whole release, and of as many single writes. */
export async function measureRelease(engine, effort) {
  const [previous, manifests] = ["api:1", "api:2"].map((image) =>
    Array.from({ length: RELEASE_SIZE }, (_, number) => manifest(number, image)),
  );
  const rows = [];
  for (const [tool, manager] of Object.entries({ kubectl: "kubectl", helm4: "helm" })) {
    const common = { tool, release: "api", serverSide: true, now: NOW };
    const live = engine
      .rehearse({ ...common, manifests: previous })
      .objects.map(({ object }) => JSON.stringify(object));
    for (const explain of [false, true]) {
      const whole = () => {
        const { objects } = engine.rehearse({ ...common, manifests, previous: previous.join("\n"), live, explain });
        if (objects.filter(({ effect }) => effect === "updated").length !== RELEASE_SIZE)
          throw new Error("not all updated");
      };
      const oneByOne = () =>
        manifests.map((config, number) => engine.apply({ config, live: live[number], manager, now: NOW, explain }));
      const timers = { whole: (slice) => timeOf(whole, slice), oneByOne: (slice) => timeOf(oneByOne, slice) };
      rows.push({ name: `${tool}${explain ? ", explained" : ""}`, ...(await interleaved(timers, effort)) });
    }
  }
  return rows;
}
