// Installs, changes and removes the CRDs of custom scenarios.
import { until } from "./server.mjs";
import { collectionPath } from "./step.mjs";

const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1";

/** The server delays creates by two seconds until a CRD has been established for five. */
export const HOLD_MILLISECONDS = 5100;

export async function install(server, { definition }) {
  const { ok, answer } = await server.send("POST", DEFINITIONS, { body: definition });
  if (!ok) throw new Error(`the generated CRD was refused: ${answer.message}`);
}

export function established(server, { definition: { metadata } }) {
  return until(`${metadata.name} to be established`, async () => {
    const { status } = await server.read(`${DEFINITIONS}/${metadata.name}`);
    return status.conditions?.some((condition) => condition.type === "Established" && condition.status === "True");
  });
}

/** Replaces a CRD's versions, and waits until requests are served by them, which a new printer column shows. */
export async function revise(server, subject) {
  const { metadata, spec } = subject.definition;
  const body = { spec: { versions: spec.versions } };
  const { ok, answer } = await server.send("PATCH", `${DEFINITIONS}/${metadata.name}`, { body, patchType: "merge" });
  if (!ok) throw new Error(`the revised CRD was refused: ${answer.message}`);
  const column = spec.versions[0].additionalPrinterColumns[0].name;
  await until(`the revision of ${metadata.name}`, async () => {
    const table = await server.send("GET", `${collectionPath(subject, subject.versions[0])}?limit=1`, {
      accept: TABLE,
    });
    return table.answer.columnDefinitions?.some(({ name }) => name === column);
  });
}

export function uninstall(server, { definition }) {
  return server.send("DELETE", `${DEFINITIONS}/${definition.metadata.name}`);
}
