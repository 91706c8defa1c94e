// A body in protobuf must come to the same object as its JSON. The real server makes both of each object.
import { createCluster } from "fieldlens/cluster";
import { committedCases } from "../fixtures.mjs";
import { differences } from "./play.mjs";

const PROTOBUF = "application/vnd.kubernetes.protobuf";

/** `{ path, json, protobuf }` for each built-in object of the recording that the server will create, the last in base64. */
export async function encodings(send) {
  const [pairs, resources] = [[], new Map()];
  for (const { schemas, steps } of committedCases()) {
    const object = steps.findLast(({ expect }) => expect.object?.metadata?.managedFields)?.expect.object;
    if (!object || schemas.length > 0 || object.kind === "Scale") continue;
    const root = object.apiVersion === "v1" ? "/api/v1" : `/apis/${object.apiVersion}`;
    if (!resources.has(root)) resources.set(root, JSON.parse((await send(root, {})).text).resources ?? []);
    const resource = resources.get(root).find(({ kind, name }) => kind === object.kind && !name.includes("/"));
    if (!resource) continue;
    const path = `${root}${resource.namespaced ? "/namespaces/default" : ""}/${resource.name}?dryRun=All`;
    const body = JSON.stringify({ ...object, metadata: { ...object.metadata, namespace: "", resourceVersion: "" } });
    const post = (accept) =>
      send(path, { method: "POST", body, headers: { accept, "content-type": "application/json" } });
    const [json, protobuf] = [await post("application/json"), await post(PROTOBUF)];
    if (json.code === 201) pairs.push({ path, json: json.text, protobuf: protobuf.bytes.toString("base64") });
  }
  return pairs;
}

export async function protobufDisagreements(pairs, release) {
  const cluster = await createCluster({ ...release, now: () => new Date(0) });
  const post = async (path, type, body) => {
    const response = await cluster.fetch(path, { method: "POST", headers: { "content-type": type }, body });
    // The two came of two requests, which may have been a second apart, and have uids of their own.
    const text = (await response.text()).replace(/[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[\d:]+Z/g, "made up");
    return { code: response.status, body: JSON.parse(text) };
  };
  const found = [];
  for (const { path, json, protobuf } of pairs) {
    const lines = differences(
      await post(path, "application/json", json),
      await post(path, PROTOBUF, Buffer.from(protobuf, "base64")),
    );
    if (lines.length > 0) found.push(`protobuf for ${path}\n  ${lines.slice(0, 5).join("\n  ")}`);
  }
  await cluster.close();
  return found;
}
