import assert from "node:assert/strict";

import { recordedPath } from "../support/paths.mjs";
import { dashboardTests } from "./page.mjs";

const test = dashboardTests();

async function open(dashboard, url) {
  await dashboard.page.goto("about:blank");
  await dashboard.page.goto(url);
  await dashboard.chart.waitFor();
  await dashboard.settled();
}

test("settings survive a reload, travel in a link, and can be reset", async (dashboard) => {
  const { page } = dashboard;
  const [home, usual] = [page.url(), await dashboard.yaml()];
  await dashboard.select("Engine", "TGI");
  await dashboard.fill("Max", "7");
  const shown = async () => [await dashboard.yaml(), await dashboard.headline.textContent()];
  const chosen = await shown();
  await open(dashboard, home);
  assert.deepEqual(await shown(), chosen);

  await dashboard.click("Copy link");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await dashboard.click("Reset settings");
  await open(dashboard, home);
  assert.equal(await dashboard.yaml(), usual);
  await open(dashboard, link);
  assert.deepEqual(await shown(), chosen);

  await dashboard.fill("Max", "9");
  await open(dashboard, page.url());
  assert.match(await dashboard.yaml(), /maxReplicas: 9/);
});

test("neither data nor pasted YAML is stored", async (dashboard) => {
  const stored = () => dashboard.page.evaluate(() => localStorage["replicast.settings"] ?? "&s=");
  await dashboard.pasteFile(recordedPath("scrape-busy.txt"));
  await dashboard.paste(await dashboard.yaml());
  assert.doesNotMatch(String(Buffer.from((await stored()).split("&s=")[1], "base64url")), /vllm|apiVersion/);
});

test("a damaged link says so, and changes nothing", async (dashboard) => {
  const yaml = await dashboard.yaml();
  await open(dashboard, `${dashboard.page.url()}#preview?v=1&s=eyJzZXR0`);
  assert.match(await dashboard.alert.textContent(), /cut off/);
  assert.equal(await dashboard.yaml(), yaml);
});

test("names that were typed outlast a bare scrape, but not series that have their own", async (dashboard) => {
  await dashboard.fill("Namespace", "team-a");
  await dashboard.fill("Workload", "talk");
  await dashboard.pasteFile(recordedPath("scrape-busy.txt"));
  assert.match(await dashboard.yaml(), /name: talk\n +namespace: team-a/);
  await dashboard.pickFiles(recordedPath("samples.json"));
  assert.doesNotMatch(await dashboard.yaml(), /team-a/);
});

/** Synthetic series under Ray's names, with the labels of a plain scrape config. */
function seriesOf(workload) {
  const labels = `kubernetes_namespace="prod",service="${workload}-svc",kubernetes_pod_name="${workload}-7d9c5b6f4-x2k8p"`;
  const line = (name, second) => `ray_vllm:num_requests_${name}{${labels}} 3 ${(1_790_000_000 + second) * 1000}\n`;
  return ["running", "waiting"].flatMap((name) => [0, 15, 30].map((second) => line(name, second))).join("");
}

test("a link gives the same autoscalers without the data, and they stay when it comes", async (dashboard) => {
  const data = seriesOf("llama") + seriesOf("mistral");
  await dashboard.paste(data);
  await dashboard.select("Add a service", "mistral");
  await dashboard.fill("Max", "8");
  const yaml = await dashboard.yaml();
  assert.match(yaml, /llama-svc[^]*mistral-svc/);
  await dashboard.click("Copy link");
  await open(dashboard, await dashboard.page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(await dashboard.yaml(), yaml);
  assert.ok((await dashboard.peak()) > 1, "the example stands in");
  await dashboard.paste(data);
  assert.equal(await dashboard.yaml(), yaml);
});
