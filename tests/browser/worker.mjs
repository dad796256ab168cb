// The dashboard's own worker, from dist/, in Chromium.

import path from "node:path";

import { launchChromium } from "../support/browser.mjs";
import { repoPath } from "../support/paths.mjs";
import { serveFiles } from "../support/servers.mjs";

/** Starts it and loads a file. Returns `{ask, stop}`; `ask` gives `{body, milliseconds}`, timed in the page. */
export async function workerWith(file) {
  const [site, browser] = await Promise.all([serveFiles(repoPath("dist")), launchChromium()]);
  const page = await browser.newPage();
  await page.route(site.url, (route) => route.fulfill({ contentType: "text/html", body: "<input type=file>" }));
  await page.goto(site.url);
  await page.setInputFiles("input", file);
  await page.evaluate(startInPage, path.basename(file));
  return {
    ask: (request) => page.evaluate((request) => window.ask(request), request),
    stop: () => Promise.all([browser.close(), site.close()]),
  };
}

async function startInPage(name) {
  const script = `import start from "${new URL("start-worker.js", location.href)}"; start();`;
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), { type: "module" });
  const reply = () =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => typeof data === "number" || resolve(data);
      worker.onerror = ({ message }) => reject(new Error(`The worker failed: ${message}`));
    });
  const unwrap = (json) => {
    const { ok, error } = JSON.parse(json);
    if (error) throw new Error(error.message);
    return ok;
  };
  await reply();
  worker.postMessage({ blob: document.querySelector("input").files[0], name, mode: "replace" });
  unwrap(await reply());
  window.ask = async (request) => {
    const started = performance.now();
    worker.postMessage(JSON.stringify(request));
    const json = await reply();
    return { milliseconds: performance.now() - started, body: Object.values(unwrap(json))[0] };
  };
}
