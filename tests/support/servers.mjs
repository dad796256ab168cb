import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";

export const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Answers HTTP on a free loopback port. Returns `{port, origin, close}`. */
export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  const close = async () => {
    if (!server.listening) return;
    server.close().closeAllConnections();
    await once(server, "close");
  };
  return { port, origin: `http://127.0.0.1:${port}`, close };
}

/** A loopback port that was free a moment ago, for a program that cannot pick its own. */
export async function freePort() {
  const { port, close } = await serve();
  await close();
  return port;
}

/** A plain file server with `dir` under `prefix`. Returns `{url, origin, close}`. */
export async function serveFiles(dir, { prefix = "/", headers = {} } = {}) {
  const server = await serve(async (request, response) => {
    const file = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = file.startsWith(prefix) && (await readFile(path.join(dir, file.slice(prefix.length))).catch(() => null));
    if (!body) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": CONTENT_TYPES[path.extname(file)] ?? "text/plain", ...headers }).end(body);
  });
  return { ...server, url: server.origin + prefix };
}
