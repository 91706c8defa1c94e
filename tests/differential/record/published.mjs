// The OpenAPI documents that the server publishes.
import { until } from "./server.mjs";

export const openApiPath = (format, apiVersion) =>
  format === "OpenAPI v2" ? "/openapi/v2" : `/openapi/v3/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`;

/** The document that describes a custom kind. It comes some time after the CRD is established. */
export async function published(server, format, apiVersion) {
  let document;
  await until(`${format} to describe ${apiVersion}`, async () => {
    document = (await server.send("GET", openApiPath(format, apiVersion))).answer;
    return Object.keys(document.paths ?? {}).some((url) => url.startsWith(`/apis/${apiVersion}/`));
  });
  return document;
}

/** Only what a document says about one kind, without its prose, so that it is small enough to commit. */
export function excerpt(document, apiVersion) {
  const KIND = "x-kubernetes-group-version-kind";
  const all = document.definitions ?? document.components.schemas;
  const isOwn = ({ group, version, kind }) => `${group}/${version}` === apiVersion && !kind.endsWith("List");
  const schemas = {};
  function include(name) {
    if (name in schemas) return;
    const text = JSON.stringify(all[name], (key, value) => (key === "description" ? undefined : value));
    schemas[name] = JSON.parse(text);
    for (const [, other] of text.matchAll(/"\$ref":"[^"]*\/([^"]*)"/g)) include(other);
  }
  for (const name of Object.keys(all)) if (all[name][KIND]?.some(isOwn)) include(name);
  const own = Object.entries(document.paths).filter(([url, { patch }]) => url.includes(`/${apiVersion}/`) && patch);
  const paths = Object.fromEntries(own.map(([url, { patch }]) => [url, { patch: { [KIND]: patch[KIND] } }]));
  const { swagger, openapi } = document;
  return swagger ? { swagger, paths, definitions: schemas } : { openapi, paths, components: { schemas } };
}
