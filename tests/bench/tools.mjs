// Times Check, Tune and Compare in Chromium and on the command line. Tune needs REPLICAST_REAL_DIR.

import { startSite } from "../browser/page.mjs";
import { cliPath } from "../support/cli.mjs";
import { realPath, skipWithoutRealData } from "../support/paths.mjs";
import { writeFaultyAutoscalers, writeKpis, writeModel } from "./support/jobs.mjs";
import { MACHINE, cost, medians, printTable } from "./support/measure.mjs";

const [fleet, kpis, model] = [writeFaultyAutoscalers(1000), writeKpis(), writeModel()];

const JOBS = {
  "Check: 1,000 faulty autoscalers": { tab: "Check", files: [fleet], args: ["check", fleet], shows: /1,000 autoscalers/ },
  "Compare: 600 KPIs over 20 releases": {
    tab: "Compare",
    files: [kpis],
    inputs: [0, 2],
    args: ["compare", "--baseline", kpis, "--candidate", kpis],
    shows: /600 KPIs compared/,
  },
};
if (!skipWithoutRealData) {
  const trace = realPath("traces", "AzureLLMInferenceTrace_conv.csv");
  const args = ["tune", "--model", model, "--arrivals", trace];
  JOBS["Tune: an hour of the Azure chat trace"] = { tab: "Tune", files: [model, trace], args, shows: /19,366 requests/ };
}

async function inPage(site, { tab, files, inputs = [0], shows }) {
  const dashboard = await site.open();
  const { page } = dashboard;
  await dashboard.click(tab, "link");
  await dashboard.finished();
  const started = performance.now();
  for (const input of inputs) await page.locator("input[type=file]").nth(input).setInputFiles(files);
  await page.waitForFunction((pattern) => new RegExp(pattern).test(document.body.textContent), shows.source);
  const milliseconds = performance.now() - started;
  const bytes = await page.workers()[0].evaluate(async (url) => {
    const { memory } = await (await import(url)).default();
    return memory.buffer.byteLength;
  }, new URL("worker.js", page.url()).href);
  await page.context().close();
  return { milliseconds, megabytes: bytes / 1e6 };
}

const site = await startSite();
const rows = [];
for (const [name, job] of Object.entries(JOBS)) {
  const sides = [await medians(3, () => inPage(site, job)), await medians(3, () => cost(cliPath("release"), job.args))];
  rows.push([name, ...sides.flatMap(({ milliseconds, megabytes }) => [milliseconds, megabytes])]);
}
await site.close();
console.log(`From choosing the files to the result; median of 3 runs; ${MACHINE}`);
printTable(["", "Page, ms", "Its worker, MB", "Command line, ms", "MB"], rows);
