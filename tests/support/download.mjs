// A first visit as the network sees it: a server that gzips and caches as GitHub Pages does, behind one slow line.

import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { CONTENT_TYPES, serve } from "./servers.mjs";

const SLICE = 16_000;

/** Returns `{url, kilobytes, close}`. `kilobytes` adds up what was sent of the files whose name matches. */
export async function serveOverLine(dir, { megabits = Infinity, roundTrip = 0 } = {}) {
  const files = readdirSync(dir, { recursive: true }).filter((name) => path.extname(name));
  const bodies = new Map(files.map((name) => [name, gzipSync(readFileSync(path.join(dir, name)))]));
  const sent = [];
  let busyUntil = 0;
  const server = await serve(async (request, response) => {
    const name = request.url.slice(1) || "index.html";
    const body = bodies.get(name);
    if (!body) return response.writeHead(404).end();
    sent.push(name);
    await sleep(roundTrip);
    const type = CONTENT_TYPES[path.extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip", "cache-control": "max-age=600" });
    for (let start = 0; start < body.length; start += SLICE) {
      const slice = body.subarray(start, start + SLICE);
      busyUntil = Math.max(busyUntil, performance.now() - 2) + (slice.length * 8) / megabits / 1000;
      if (busyUntil > performance.now()) await sleep(busyUntil - performance.now());
      response.write(slice);
    }
    response.end();
  });
  const kilobytes = (names = /./) =>
    sent.filter((name) => names.test(name)).reduce((sum, name) => sum + bodies.get(name).length / 1000, 0);
  return { url: `${server.origin}/`, kilobytes, close: server.close };
}

export const FRAME = /\.(css|html)$/;
/** All that the components wait for: everything but the core, its example and the service worker. */
export const COMPONENTS = /^(?!.*(worker|examples|offline))/;

/** Runs in the page: resolves with the time at which the chart is first there. */
function whenDrawn() {
  window.drawn = new Promise((resolve) => {
    const look = () => document.querySelector(".signal-pane") && resolve(performance.now());
    new MutationObserver(look).observe(document, { childList: true, subtree: true });
  });
}

/** Visits twice, the second time with the site stored for offline use. Returns the milliseconds until the chart. */
export async function visitTwice(browser, url) {
  const context = await browser.newContext();
  try {
    const page = await context.newPage();
    await page.addInitScript(whenDrawn);
    await page.goto(url);
    const first = await page.evaluate(() => window.drawn);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await page.goto("about:blank");
    await page.goto(url);
    return { first, second: await page.evaluate(() => window.drawn) };
  } finally {
    await context.close();
  }
}
