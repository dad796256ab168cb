// The Check page, and the findings card of Preview.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { runCli } from "../support/cli.mjs";
import { repoPath } from "../support/paths.mjs";
import { dashboardTests } from "./page.mjs";

const test = dashboardTests();
const casePath = (name, file) => repoPath("tests/cases/check", name, file);
const ids = ({ page }) => page.locator(".finding-head code").allTextContents();

test("the example's faults are fixed in one click, which can be undone", async (dashboard) => {
  await dashboard.click("Check", "link");
  const before = await ids(dashboard);
  assert.equal(before[0], "average-of-ratios");
  await dashboard.click("Fix all");
  assert.deepEqual(await ids(dashboard), []);
  assert.equal(await dashboard.page.locator("h1:focus").count(), 1);
  await dashboard.click("Undo the fix");
  assert.deepEqual(await ids(dashboard), before);
});

test("pasted YAML and data give the command line's findings and fix", async (dashboard) => {
  const [config, data] = ["config.yaml", "data.om"].map((file) => casePath("gpu-exporter-owns-pod-label", file));
  await dashboard.click("Check", "link");
  await dashboard.pasteFile(config);
  assert.match(await dashboard.card("Trace").textContent(), /not seen.*Needs data/);
  await dashboard.pasteFile(data);
  const { findings } = JSON.parse(runCli(["check", config, "--data", data, "--json"]).stdout);
  assert.deepEqual(await ids(dashboard), findings.map(({ id }) => id));
  assert.equal(await dashboard.page.locator(".chain .error b").textContent(), "Labels");

  await dashboard.click(/line \d+/);
  const editor = dashboard.field("Pasted text");
  assert.equal(await editor.evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd).trim()), "namespace:");
  await dashboard.click("Apply");
  const fixed = runCli(["check", "-", "--data", data, "--fix"], { input: readFileSync(config) }).stdout;
  assert.equal(await editor.inputValue(), fixed);
  assert.equal(await dashboard.page.locator(".chain .error").count(), 0);
});

test("rules that the adapter would refuse are taken, and a fix changes only the paste that it belongs to", async (dashboard) => {
  const parts = readFileSync(casePath("chart-layout-in-configmap", "config.yaml"), "utf8").split(/^---\n/m);
  const [rules, hpa] = ["ConfigMap", "HorizontalPodAutoscaler"].map((kind) => parts.find((part) => part.includes(kind)));
  await dashboard.click("Check", "link");
  await dashboard.paste(rules);
  await dashboard.paste(hpa);
  assert.equal((await ids(dashboard))[0], "config-invalid");
  await dashboard.click("Apply");
  assert.ok(!(await ids(dashboard)).includes("config-invalid"));
  assert.equal(await dashboard.field("Pasted text (2)").inputValue(), hpa);

  await dashboard.fill("Pasted text (2)", hpa.replace("autoscaling/v2", "autoscaling/v2beta2"));
  assert.ok((await ids(dashboard)).includes("api-version-removed"));
});

test("Preview's card warns of a chosen metric, and leads from pasted YAML to its fix", async (dashboard) => {
  await dashboard.select("Scale on", "Queue size");
  await dashboard.card("Findings").getByText("Only waiting requests are counted").waitFor();
  await dashboard.pasteFile(casePath("sum-without-group-by", "config.yaml"));
  await dashboard.click("See the evidence and the fixes", "link");
  assert.equal((await ids(dashboard))[0], "object-label-dropped");
});

test("a paste takes the place of the same object only, and can be kept beside it", async (dashboard) => {
  const yaml = readFileSync(casePath("keda-average-averaged-again", "config.yaml"), "utf8");
  await dashboard.click("Check", "link");
  await dashboard.paste(yaml);
  await dashboard.paste(yaml.replaceAll(/namespace: \S+/g, "namespace: other"));
  await dashboard.paste(`${yaml}# edited\n`);
  assert.match(await dashboard.headline.textContent(), /in 2 autoscalers/);
  await dashboard.click("Keep all");
  assert.match(await dashboard.headline.textContent(), /in 3 autoscalers/);
  assert.equal(await dashboard.field("Pasted text").inputValue(), yaml);
});
