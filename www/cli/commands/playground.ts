import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Command, Exit, Failure, parseOptions } from "../command.js";
import { stdout } from "../terminal.js";

/** Drafts are kept by origin, so a steady port finds them again. */
const USUAL_PORT = 8413;

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".json": "application/json",
};

/** Each file by its URL's path. No request is ever turned into a path on disk. */
function filesUnder(folder: string, prefix = "/"): [string, Buffer][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, Buffer][] => {
    const [path, url] = [join(folder, entry.name), prefix + encodeURIComponent(entry.name)];
    return entry.isDirectory() ? filesUnder(path, `${url}/`) : [[url, readFileSync(path)]];
  });
}

function serve(files: Map<string, Buffer>): RequestListener {
  return ({ method, url = "/" }, response) => {
    const path = url.replace(/\?.*/s, "").replace(/^\/$/, "/index.html");
    const body = files.get(path);
    if (method !== "GET" && method !== "HEAD") return void response.writeHead(405, { allow: "GET, HEAD" }).end();
    if (!body) return void response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "text/plain; charset=utf-8";
    // So that a documentation site under development, on another port, can use the element.
    if (path === "/embed.js") response.setHeader("access-control-allow-origin", "*");
    response.writeHead(200, { "content-type": type, "cache-control": "no-cache", "x-content-type-options": "nosniff" });
    response.end(body);
  };
}

export const playground: Command = {
  summary: "Serve the playground on this machine",
  usage: `Usage: fieldlens playground [--port NUMBER]

  -p, --port NUMBER  On 127.0.0.1. Default: ${USUAL_PORT}, or any free one if that is taken. 0 picks a free one`,

  async run(args) {
    const { values, positionals } = parseOptions(args, { port: { type: "string", short: "p" } });
    if (positionals.length > 0) throw new Failure("playground takes no files. Open them from the page.");
    const port = values.port ?? String(USUAL_PORT);
    if (!/^\d+$/.test(port) || Number(port) > 65535)
      throw new Failure(`--port must be from 0 to 65535, not "${port}".`);
    const site = fileURLToPath(new URL("../dist", import.meta.url));
    if (!existsSync(join(site, "index.html"))) throw new Failure("The page has not been built. Run `make site`.");

    const server = createServer(serve(new Map(filesUnder(site))));
    const listen = (port: number) => once(server.listen(port, "127.0.0.1"), "listening");
    await listen(Number(port)).catch((error: NodeJS.ErrnoException) => {
      if (values.port === undefined) return listen(0);
      throw new Failure(`Port ${port} cannot be used (${error.code}). Choose another with --port.`);
    });
    const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    stdout.print([`The playground is at ${address}`, "Press Ctrl+C to stop it."]);
    return Exit.fine;
  },
};
