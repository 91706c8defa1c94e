// Tries CEL rules without installing a CRD: the server compiles a rule, estimates its cost and runs it on a default in a
// dry run.
import { SUBJECT } from "../custom/expressions.mjs";

const ruled = ({ rule }) => ({ ...SUBJECT, "x-kubernetes-validations": [{ rule, message: "it" }] });

/** The schema of one trial, for each of the two things that the server can say of it. */
const SCHEMAS = {
  // Many copies of a value put nearly any rule over the limit, and the message says by how much.
  compiled: (trial) => ({ type: "array", maxItems: trial.copies, items: ruled(trial) }),
  run: (trial) => ({ ...ruled(trial), default: trial.value }),
};

export const STAGES = Object.keys(SCHEMAS);

export function definitionOf(trials, stage) {
  const properties = Object.fromEntries(trials.map((trial, n) => [`t${n}`, SCHEMAS[stage](trial)]));
  const version = {
    name: "v1",
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: "object", properties } },
  };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "trials.example.com" },
    spec: { group: "example.com", scope: "Cluster", names: { plural: "trials", kind: "Trial" }, versions: [version] },
  };
}

/** A cause's first line, without Go's dump of the rule and the clock's digits in the name of `self`'s type. */
const plain = (message) =>
  message
    .replace(/^Invalid value: \{.*?"(Rule|OptionalOldSelf)":(null|"(\\.|[^"])*")\}: /, "")
    .split("\n")[0]
    .replace(/selfType\d+/g, "selfType")
    .replace(/ \(try simplifying.*/, "");

/** What a refusal says of each of its trials. Which are blamed for the total depends on the order of a Go map. */
export function verdicts(status, count) {
  const causes = (status?.details?.causes ?? []).filter(({ message }) => !message.includes("contributed to"));
  const about = (n) => causes.filter(({ field }) => field.includes(`.properties[t${n}]`));
  return Array.from({ length: count }, (_, n) =>
    [...new Set(about(n).map(({ message }) => plain(message)))].join(" | "),
  );
}

/** Twenty trials share a CRD. A rule that may reach the cost limit has its own, because it stops all the others. */
export function batches(trials) {
  const isCostly = ({ rule }) => /range\(\d{3,}\)|flatten\([^)]/.test(rule);
  const cheap = trials.filter((trial) => !isCostly(trial));
  const shared = Array.from({ length: Math.ceil(cheap.length / 20) }, (_, n) => cheap.slice(n * 20, n * 20 + 20));
  return [...shared, ...trials.filter(isCostly).map((trial) => [trial])];
}

/** The trials on which the engine disagrees with what the server said, and how many it left unchecked. */
export function judge(engine, trials, kubernetes) {
  const result = { disagreements: [], unchecked: 0 };
  const ask = (some, stage) => engine.create({ object: definitionOf(some, stage), kubernetes });
  for (const batch of batches(trials)) {
    for (const stage of STAGES) {
      for (const [n, got] of verdicts(ask(batch, stage).status, batch.length).entries()) {
        const { rule, value, [stage]: want } = batch[n];
        if (got === want) continue;
        if (ask([batch[n]], stage).caveats.some(({ code }) => code === "not-checked")) result.unchecked++;
        else result.disagreements.push({ stage, rule, want, got, value });
      }
    }
  }
  return result;
}
