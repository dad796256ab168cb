// Bad input and a failing worker: one sentence, and nothing lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { recordedPath } from "../support/paths.mjs";
import { ADAPTER_RULES, hpa, matrix, vllmGauges } from "./fixtures.mjs";
import { dashboardTests } from "./page.mjs";

const pageTest = dashboardTests();

pageTest("a bad paste is named, and leaves the earlier data", async (dashboard) => {
  await dashboard.pasteFile(recordedPath("scrape-busy.txt"));
  const rows = await dashboard.table();
  for (const [text, expected] of [
    [readFileSync(recordedPath("range.json"), "utf8").slice(0, 3000), /cut off/i],
    ["<!DOCTYPE html>\n<html><title>Sign in</title></html>", /web page|login|HTML/i],
    ['{"status":"error","errorType":"bad_data","error":"parse error at char 4"}', /parse error at char 4/],
    [hpa({ max: "{{ .Values.max }}" }), /line 6.*Helm/is],
    [" \n", /empty|nothing/i],
  ]) {
    await dashboard.paste(text);
    assert.match(await dashboard.alert.textContent(), expected);
    await dashboard.click("Discard");
    await dashboard.fill("Min", "");
    assert.deepEqual(await dashboard.table(), rows);
  }
});

pageTest("refused text can be fixed at its line", async (dashboard) => {
  await dashboard.paste("# TYPE tgi_queue_size gauge\ntgi_batch_current_size 4\ntgi_queue_size many\n");
  assert.match(await dashboard.alert.textContent(), /line 3/);
  await dashboard.click("Edit the text");
  await dashboard.field("Text").waitFor();
  await dashboard.page.keyboard.type("tgi_queue_size 31");
  await dashboard.click("Apply");
  assert.equal(await dashboard.alert.count(), 0);
  assert.equal((await dashboard.table())[0][1], "35");
});

pageTest("an invalid field keeps its text and says why", async (dashboard) => {
  const yaml = await dashboard.showFile("HPA");
  await dashboard.fill("Start-up", "soon");
  await dashboard.fill("Namespace", "Team A");
  assert.match(await dashboard.page.locator(".field-error").textContent(), /soon is not a duration/);
  assert.equal(await dashboard.field("Start-up").inputValue(), "soon");
  assert.match(await dashboard.alert.textContent(), /Team A cannot be the namespace/);
  assert.equal(await dashboard.yaml(), yaml);
  assert.ok(await dashboard.page.getByRole("button", { name: "Download" }).isDisabled(), "the YAML is outdated");

  await dashboard.fill("Namespace", "team-a");
  assert.equal(await dashboard.alert.count(), 0);
  assert.match(await dashboard.yaml(), /namespace: team-a/);
});

pageTest("the user's text stays text", async (dashboard) => {
  const markup = "<img src=x onerror=alert(1)>";
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await dashboard.pickFiles([
    file(`${markup}.json`, matrix(vllmGauges("chat", 5, { model_name: markup, pod: markup }))),
    file("rules.yaml", ADAPTER_RULES.replace("as: running", `as: "${markup}"`)),
    file("error.json", JSON.stringify({ status: "error", error: markup })),
  ]);
  assert.ok((await dashboard.card("Data").textContent()).includes(markup));
  assert.ok((await dashboard.alert.textContent()).includes(markup));
  assert.ok((await dashboard.showFile(/Adapter/)).includes(markup));
  assert.equal(await dashboard.page.locator("img").count(), 0);
});

/** Makes the worker throw from inside its WebAssembly at its next answer. */
function sabotage(dashboard) {
  return dashboard.page.workers().at(-1).evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new Error("sabotaged");
    };
  });
}

pageTest("after a crash a new worker has the same data and settings", async (dashboard) => {
  await dashboard.pasteFile(recordedPath("scrape-busy.txt"));
  await dashboard.pasteFile(recordedPath("scrape-15s-later.txt"));
  await dashboard.click("Different pods", "radio");
  await dashboard.fill("Max", "20");
  await sabotage(dashboard);
  await dashboard.fill("Target per replica", "8");

  assert.match(await dashboard.alert.textContent(), /worker.*failed.*sabotaged/s);
  assert.deepEqual((await dashboard.table()).at(-1).slice(1, 4), ["23", "24", "3"]);
  assert.match(await dashboard.showFile("HPA"), /maxReplicas: 20/);
  dashboard.faults = dashboard.faults.filter((fault) => !fault.includes("sabotaged"));
});

pageTest("a worker that cannot start is reported, and tried again at the next change", async (dashboard) => {
  const context = dashboard.page.context();
  let starts = 0;
  await context.route("**/worker_bg.wasm.lzma", (route) => {
    starts += 1;
    return route.fulfill({ body: "broken" });
  });
  await sabotage(dashboard);
  await dashboard.fill("Max", "2");
  assert.match(await dashboard.alert.last().textContent(), /did not load.*cut off or damaged/);
  assert.equal(starts, 1);

  await context.unrouteAll();
  await dashboard.fill("Max", "3");
  await dashboard.click("Dismiss");
  assert.equal(await dashboard.alert.count(), 0);
  assert.match(await dashboard.showFile("HPA"), /maxReplicas: 3/);
  dashboard.faults = dashboard.faults.filter((fault) => !/sabotaged|damaged/.test(fault));
});
