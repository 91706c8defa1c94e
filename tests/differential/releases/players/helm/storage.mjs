// Changes a release Secret as no command of Helm's does.
import { gunzipSync, gzipSync } from "node:zlib";

const unwrap = (text) => Buffer.from(text, "base64");

/** Leaves the last revision as Helm does when it is killed during an upgrade. */
export async function leavePending(server, namespace) {
  const secrets = `/api/v1/namespaces/${namespace}/secrets`;
  const { items } = await server.read(`${secrets}?labelSelector=owner%3Dhelm`);
  const last = items.sort((a, b) => a.metadata.labels.version - b.metadata.labels.version).at(-1);
  if (!last) return;
  const release = JSON.parse(gunzipSync(unwrap(unwrap(last.data.release).toString())));
  release.info.status = "pending-upgrade";
  const body = {
    metadata: { labels: { status: release.info.status } },
    stringData: { release: gzipSync(JSON.stringify(release)).toString("base64") },
  };
  await server.send("PATCH", `${secrets}/${last.metadata.name}?fieldManager=helm`, { body, patchType: "merge" });
}
