import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { run } from "../cluster/programs.mjs";
import { FIRST, SERIES, WORKER_YAML } from "../peers/cluster.mjs";
import { prometheusStore, victoriaStore } from "../peers/stores.mjs";
import { launchChromium } from "../support/browser.mjs";
import { cliPath } from "../support/cli.mjs";
import { FAILURES, troubledServer } from "../support/mocks.mjs";
import { repoPath } from "../support/paths.mjs";
import { freePort, serveFiles } from "../support/servers.mjs";
import { dashboardTests } from "./page.mjs";

const [prometheus, victoria] = await Promise.all([prometheusStore(), victoriaStore()]);
await Promise.all([prometheus.write(SERIES), victoria.write(SERIES)]);
const mock = await troubledServer(prometheus.url);
after(() => Promise.all([mock.close(), prometheus.stop(), victoria.stop()]));

const pageTest = dashboardTests();
const END = FIRST + 2400;

/** Requests to `url`, and what the browser logs when they fail, are no fault. */
function serverTest(name, url, body) {
  pageTest(name, async (dashboard) => {
    await body(dashboard);
    dashboard.faults = dashboard.faults.filter((fault) => !fault.includes(url) && !fault.startsWith("Failed to load"));
  });
}

async function find(page, url) {
  if (!(await page.getByRole("dialog").isVisible())) await page.getByRole("button", { name: "Connect…" }).click();
  await page.getByRole("textbox", { name: "URL" }).fill(url);
  await page.keyboard.press("Enter");
}

async function pickChat(dashboard) {
  await dashboard.click(/^llm\/chat-vllm \(vLLM\)/);
  await dashboard.page.getByRole("dialog").waitFor({ state: "detached" });
  await dashboard.settled();
}

async function exported(dashboard, format) {
  const [download] = await Promise.all([dashboard.page.waitForEvent("download"), dashboard.click(`Decisions as ${format}`)]);
  return readFileSync(await download.path(), "utf8");
}

/** What the page exports once it has a replay of `metric`. */
async function decisionsOn(dashboard, metric) {
  await dashboard.page.waitForFunction((text) => document.querySelector(".result-card")?.textContent.includes(text), metric);
  await dashboard.settled();
  return exported(dashboard, "CSV");
}

const advice = (page) => page.getByRole("dialog").getByRole("alert").textContent();

for (const [name, { url }] of Object.entries({ prometheus, victoria })) {
  for (const [method, label] of Object.entries({ raw: "Raw samples", "push-down": "Push the rule down" })) {
    serverTest(`the page and the command line agree on ${name}, ${method}, also after a change of metric`, url, async (dashboard) => {
      await dashboard.click("Connect…");
      await dashboard.fill("Ending", new Date(END * 1000).toISOString());
      await dashboard.select("Fetch", label);
      await find(dashboard.page, url);
      await pickChat(dashboard);
      const args = ["replay", "--prometheus", url, "--name=chat-vllm", "--namespace=llm", `--end=${END}`, "--fetch", method];
      assert.equal(await exported(dashboard, "CSV"), (await run(cliPath(), [...args, "--csv"])).stdout);
      await dashboard.select("Scale on", "KV");
      assert.equal(await decisionsOn(dashboard, "KV-cache"), (await run(cliPath(), [...args, "--csv", "--metric=kv-cache"])).stdout);
    });
  }
}

serverTest("pasted YAML has its own series fetched", prometheus.url, async (dashboard) => {
  await find(dashboard.page, prometheus.url);
  await pickChat(dashboard);
  await dashboard.paste(WORKER_YAML);
  await dashboard.headline.filter({ hasNotText: "never gets" }).waitFor();
  assert.match(await decisionsOn(dashboard, "jobs_done_per_second"), /shop,worker,.*,0\.\d+\r\n$/);
});

serverTest("a token goes to the server alone, and neither a reload nor a link asks again", mock.origin, async (dashboard) => {
  const { page } = dashboard;
  await dashboard.click("Connect…");
  await page.getByText("Credentials and tenant").click();
  await page.evaluate(() => navigator.clipboard.writeText("s3cret"));
  await page.getByLabel("Bearer token").press("ControlOrMeta+V");
  await dashboard.fill("Tenant", "team-a");
  await find(page, `${mock.origin}/partial/`);
  await pickChat(dashboard);
  assert.match(await dashboard.card("Result").textContent(), /store 3: connection refused/);
  for (const { headers } of mock.requests) {
    assert.deepEqual([headers.authorization, headers["x-scope-orgid"]], ["Bearer s3cret", "team-a"]);
  }
  await dashboard.click("Copy link");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const kept = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.cookie]));
  assert.doesNotMatch(kept + Buffer.from(link.split("&s=")[1], "base64url"), /s3cret|team-a/);
  mock.requests.length = 0;
  await page.goto("about:blank");
  await page.goto(link);
  await dashboard.chart.waitFor();
  await dashboard.click("Connect…");
  assert.equal(await dashboard.field("URL").inputValue(), `${mock.origin}/partial`);
  assert.deepEqual(mock.requests, []);
});

serverTest("following fetches what is new", mock.origin, async (dashboard) => {
  const lastSync = async () => JSON.parse(await exported(dashboard, "JSON")).autoscalers[0].decisions.at(-1).time;
  await dashboard.page.clock.install();
  await find(dashboard.page, `${mock.origin}/proxy`);
  await pickChat(dashboard);
  await dashboard.click("Follow", "checkbox");
  const before = await lastSync();
  for (let tick = 0; (await lastSync()) < before + 45; tick++) {
    assert.ok(tick < 20, "the preview stands still");
    await dashboard.page.clock.fastForward(15_000);
    await dashboard.page.waitForTimeout(300);
  }
});

serverTest("each failure has its advice, and the data stays", "http://127.0.0.1", async (dashboard) => {
  const { page } = dashboard;
  const headline = await dashboard.headline.textContent();
  const cases = Object.entries(FAILURES).map(([prefix, [, , expected]]) => [`${mock.origin}/${prefix}`, expected]);
  cases.push([`${mock.origin}/closed`, /CORS.*--web\.cors\.origin/], [`127.0.0.1:${await freePort()}`, /Cannot reach/]);
  for (const [url, expected] of cases) {
    await find(page, url);
    assert.match(await advice(page), expected);
  }
  assert.match(await page.getByRole("dialog").innerText(), /kubectl .* port-forward[^]*curl .*\/api\/v1\/query/);
  const [, query] = (await page.getByRole("dialog").innerText()).match(/'query=(.*)'/);
  assert.ok((await fetch(`${prometheus.url}/api/v1/query?${new URLSearchParams({ query })}`)).ok, query);

  await find(page, `${mock.origin}/silent`);
  await dashboard.click("Cancel");
  await page.getByRole("progressbar").waitFor({ state: "detached" });
  await page.evaluate(() => {
    const { timeout } = AbortSignal;
    AbortSignal.timeout = () => timeout.call(AbortSignal, 200);
  });
  await dashboard.click("Find workloads");
  assert.match(await advice(page), /timed out/);
  await dashboard.click("Close");
  assert.equal(await dashboard.headline.textContent(), headline);
});

test("a public page is told of mixed content and of the permission for local networks", async (t) => {
  const site = await serveFiles(repoPath("dist"));
  const browser = await launchChromium([
    "--host-resolver-rules=MAP *.test 127.0.0.1",
    `--ip-address-space-overrides=127.0.0.1:${site.port}=public`,
  ]);
  t.after(() => Promise.all([browser.close(), site.close()]));
  const page = await browser.newPage({ permissions: [] });
  const visit = async (url) => {
    await page.goto(url);
    await page.getByRole("slider", { name: "Decision to explain" }).waitFor();
  };
  await visit(site.url);
  await find(page, prometheus.url);
  assert.match(await advice(page), /Allow local network access/);

  await page.context().route("https://replicast.test/**", async (route) => {
    await route.fulfill({ response: await route.fetch({ url: site.origin + new URL(route.request().url()).pathname }) });
  });
  await visit("https://replicast.test/");
  await find(page, prometheus.url.replace("127.0.0.1", "prometheus.test"));
  assert.match(await advice(page), /mixed content/);
});
