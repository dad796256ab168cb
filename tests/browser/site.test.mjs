// What holds for every page: it is accessible, obeys the content security policy, has an address, and works offline.

import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { launchChromium } from "../support/browser.mjs";
import { COMPONENTS, FRAME, serveOverLine, visitTwice } from "../support/download.mjs";
import { repoPath } from "../support/paths.mjs";
import { serve, serveFiles } from "../support/servers.mjs";
import { dashboardTests, startSite } from "./page.mjs";

const dashboardTest = dashboardTests();
const LOOKS = {
  light: {},
  dark: { colorScheme: "dark" },
  "on a HiDPI phone": { viewport: { width: 375, height: 700 }, deviceScaleFactor: 3 },
};

const tabs = ({ page }) => page.getByRole("navigation", { name: "Pages" }).getByRole("link");
const currentTab = ({ page }) => page.locator("nav [aria-current=page]").textContent();

async function visitEveryPage(dashboard, look) {
  for (const tab of await tabs(dashboard).all()) {
    await tab.focus();
    await dashboard.press("Enter");
    await dashboard.finished();
    assert.equal(await currentTab(dashboard), await tab.textContent());
    await look(await tab.textContent());
  }
}

for (const [name, context] of Object.entries(LOOKS)) {
  const body = async (dashboard) => {
    await dashboard.page.evaluate(axe.source);
    await visitEveryPage(dashboard, async (title) => {
      const { violations } = await dashboard.page.evaluate(() => window.axe.run({ preload: false }));
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${title}: ${id}: ${html}`)), []);
      const overflow = await dashboard.page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
      assert.ok(overflow <= 0, `${title} scrolls ${overflow} px sideways`);
      const unnamed = await dashboard.page.locator("canvas:not([aria-label], [aria-label] *)").count();
      assert.equal(unnamed, 0, `${title} has a chart without a text alternative`);
    });
  };
  dashboardTest(`every page is accessible, ${name}`, body, { context });
}

dashboardTest("back, forward and deep links work", async (dashboard) => {
  const titles = await tabs(dashboard).allTextContents();
  await visitEveryPage(dashboard, () => {});
  await dashboard.page.goBack();
  await dashboard.settled();
  assert.equal(await currentTab(dashboard), titles.at(-2));
  await dashboard.page.goForward();
  await dashboard.page.reload();
  assert.equal(await currentTab(dashboard), titles.at(-1));
});

const skip = !process.env.REPLICAST_IS_PINNED && "only the toolchain of environment.yml builds the smallest site";

test("a first visit, with the copy for offline use, stays within its budget", { skip }, async () => {
  const [server, browser] = await Promise.all([serveOverLine(repoPath("dist")), launchChromium()]);
  await visitTwice(browser, server.url).finally(() => Promise.all([browser.close(), server.close()]));
  const [frame, components, all] = [FRAME, COMPONENTS, /./].map(server.kilobytes);
  assert.ok(frame < 30 && components < 400 && all < 1500, `${frame}, ${components} and ${all} kB`);
});

dashboardTest("a page whose code does not arrive says so", async (dashboard) => {
  const { page } = dashboard;
  for (const file of ["app_bg.wasm.lzma", "app.js"]) {
    await page.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
    await page.reload();
    await page.getByText(new RegExp(`did not start.*${file}`)).waitFor();
  }
  dashboard.faults = dashboard.faults.filter((fault) => !/404|app\.js/.test(fault));
});

dashboardTest("an inline script does not run", async (dashboard) => {
  await assert.rejects(dashboard.page.addScriptTag({ content: "window.ran = true" }), /Content Security Policy/);
  assert.equal(await dashboard.page.evaluate(() => window.ran), undefined);
  dashboard.faults = dashboard.faults.filter((fault) => !fault.includes("Content Security Policy"));
});

test("after one visit the site works without its server, and has stored only its own files", async () => {
  const site = await startSite();
  try {
    const dashboard = await site.open({ serviceWorkers: "allow" });
    const { page } = dashboard;
    const headline = await dashboard.headline.textContent();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await page.reload();
    await page.evaluate(() => fetch("api/v1/query?query=up"));
    await site.server.close();
    await page.reload();
    await dashboard.chart.waitFor();
    assert.equal(await dashboard.headline.textContent(), headline);
    const stored = await page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      return (await cache.keys()).map(({ url }) => url);
    });
    assert.ok(stored.some((url) => url.endsWith("/worker_bg.wasm.lzma")) && !stored.some((url) => url.includes("/api/")));
  } finally {
    await site.close();
  }
});

test("the copy stands in for a server that fails or hangs, and a damaged answer does not spoil it", async (t) => {
  const files = await serveFiles(repoPath("dist"));
  let spoil = () => false;
  const server = await serve(async (request, response) => {
    if (spoil(request, response)) return;
    const answer = await fetch(files.origin + request.url);
    response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") }).end(await answer.bytes());
  });
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close(), files.close()]));
  const page = await browser.newPage();
  const chart = page.locator(".signal-pane").first();
  await page.goto(server.origin);
  await page.waitForFunction(() => navigator.serviceWorker.controller);

  spoil = (request, response) => request.url.endsWith(".lzma") && response.end("<html>Sign in</html>");
  await page.reload();
  await page.getByText(/did not start/).waitFor();
  for (spoil of [(_, response) => response.writeHead(502).end(), () => true]) {
    await page.reload();
    await chart.waitFor();
  }
});
