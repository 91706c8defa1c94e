// Raw requests to a server over TLS, by default the one that tools/cluster.sh describes in the environment.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";

export function senderTo({ url, token, ca } = fromEnvironment()) {
  const agent = new Agent({ keepAlive: true, ca });
  return async (path, { method, headers, body } = {}) => {
    const all = { ...headers, authorization: `Bearer ${token}`, "content-length": Buffer.byteLength(body ?? "") };
    const response = await new Promise((resolve, reject) => {
      request(url + path, { method, headers: all, agent }, resolve)
        .on("error", reject)
        .end(body);
    });
    const bytes = Buffer.concat(await response.toArray());
    return { code: response.statusCode, warnings: response.headers.warning ?? "", text: bytes.toString(), bytes };
  };
}

function fromEnvironment() {
  const { KUBE_SERVER, KUBE_TOKEN, KUBE_CA } = process.env;
  if (!KUBE_SERVER) throw new Error("there is no server: run this under tools/cluster.sh");
  return { url: KUBE_SERVER, token: KUBE_TOKEN, ca: readFileSync(KUBE_CA) };
}
