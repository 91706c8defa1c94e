// A cluster on a port. It may hold a dump's Secrets, so only a local program that has the run's token gets in.

import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { readBody, TOO_MANY_BYTES } from "./body.js";
import { certificate } from "./certificate.js";
import type { Session, Watch } from "./session.js";
import type { Listener, ListenOptions } from "./types.js";

/** Each watch has one of its own. */
const MAX_CONNECTIONS = 2000;
/** For a handshake, for sending a request, and for a client that takes nothing of its response. */
const PATIENCE = 30_000;

function refuse(response: ServerResponse, code: number, reason: string, message: string): void {
  const status = { kind: "Status", apiVersion: "v1", metadata: {}, status: "Failure", message, reason, code };
  response.writeHead(code, { "content-type": "application/json" }).end(`${JSON.stringify(status)}\n`);
}

/** A page cannot leave out these headers, and one that has pointed its own name at this machine sends that name. */
function isFromPage({ headers }: IncomingMessage): boolean {
  const isLocal = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? "");
  return !isLocal || headers.origin !== undefined || headers["sec-fetch-site"] !== undefined;
}

function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const sent = Buffer.from(/^bearer (.*)/i.exec(headers.authorization ?? "")?.[1] ?? "");
  return sent.length === token.length && timingSafeEqual(sent, Buffer.from(token));
}

/** The next piece is asked for only when the client has taken the last. */
async function stream(watch: Watch, response: ServerResponse): Promise<void> {
  response.setTimeout(0).once("close", watch.stop).flushHeaders();
  if (response.socket?.destroyed) watch.stop();
  for (let piece = await watch.next(); piece; piece = await watch.next()) {
    await new Promise((resolve) => response.write(piece, resolve));
  }
  response.end();
}

async function respond(session: Session, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method = "", url: target = "", headers } = request;
  const chunks = request.iterator({ destroyOnReturn: false });
  const isTooLarge = Number(headers["content-length"]) >= TOO_MANY_BYTES;
  const sent = isTooLarge ? new Uint8Array(TOO_MANY_BYTES) : await readBody(() => chunks.next());
  // The rest is dropped as it comes: a client that cannot send it all may never read the refusal.
  await chunks.return?.();
  request.resume();
  const answer = session.handle({ method, target, header: (name) => headers[name]?.toString() }, sent);
  response.statusCode = answer.code;
  for (const [name, value] of answer.headers) response.appendHeader(name, value);
  if (answer.watch) return stream(answer.watch, response);
  response.end(answer.body);
}

function kubeconfigOf(url: string, ca: string, token: string): string {
  return `apiVersion: v1
kind: Config
current-context: fieldlens
contexts:
- name: fieldlens
  context:
    cluster: fieldlens
    user: fieldlens
clusters:
- name: fieldlens
  cluster:
    server: ${url}
    certificate-authority-data: ${Buffer.from(ca).toString("base64")}
users:
- name: fieldlens
  user:
    token: ${token}
`;
}

export async function listen(session: Session, { port = 0 }: ListenOptions = {}): Promise<Listener> {
  // The letters keep YAML from reading it as a number.
  const [token, { key, cert }] = [`fl${randomBytes(32).toString("hex")}`, certificate()];
  const limits = { handshakeTimeout: PATIENCE, headersTimeout: PATIENCE, requestTimeout: PATIENCE };
  const server = createServer({ key, cert, ...limits, connectionsCheckingInterval: 5000 }, (request, response) => {
    if (isFromPage(request)) return refuse(response, 403, "Forbidden", "fieldlens does not serve web pages");
    if (!hasToken(request, token)) return refuse(response, 401, "Unauthorized", "Unauthorized");
    response.setTimeout(PATIENCE);
    respond(session, request, response).catch((error: Error) => {
      if (response.headersSent) response.destroy();
      else refuse(response, 500, "InternalError", `Internal error occurred: ${error.message}`);
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  // Go's clients keep a connection for 90 seconds, and a write that meets a closing one is not sent again.
  server.keepAliveTimeout = 120_000;
  // `closeAllConnections` would miss those that are still in their handshake.
  const sockets = new Set<Socket>();
  server.on("connection", (socket: Socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));
  const close = async () => {
    session.dependents.delete(close);
    const closed = new Promise((resolve) => server.close(resolve));
    for (const socket of sockets) socket.destroy();
    await closed;
  };
  await once(server.listen({ port, host: "127.0.0.1", exclusive: true }), "listening");
  session.dependents.add(close);
  try {
    session.ask(() => undefined);
  } catch (error) {
    await close();
    throw error;
  }
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, kubeconfig: kubeconfigOf(url, cert, token), token, ca: cert, close };
}
