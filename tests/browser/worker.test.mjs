// The site's core is built with another standard library, which sorts and prints numbers in other ways.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { cliJson } from "../support/cli.mjs";
import { recordedPath } from "../support/paths.mjs";
import { workerWith } from "./worker.mjs";

const file = recordedPath("samples.json");
let worker;
before(async () => (worker = await workerWith(file)));
after(() => worker.stop());

async function assertSame(request, args) {
  const { body } = await worker.ask(request);
  assert.deepEqual(typeof body === "string" ? JSON.parse(body) : body, cliJson([...args, "--data", file]));
}

test("the site's core answers queries that sort as the command line does", async () => {
  for (const expr of [
    "quantile_over_time(0.9, vllm:num_requests_running[5m]) / 7",
    "mad_over_time(vllm:num_requests_waiting[5m])",
    "histogram_quantile(0.9, rate(vllm:time_to_first_token_seconds_bucket[2m]))",
    "topk(3, vllm:time_to_first_token_seconds_bucket)",
    'count_values("value", rate(vllm:time_to_first_token_seconds_bucket[2m]) * 1e-9)',
  ]) {
    await assertSame({ query: { expr, step: 60 } }, ["query", expr, "--step", "60s"]);
  }
});

test("the site's core replays, simulates and tunes as the command line does", async () => {
  const settings = { services: [{ min: 2, max: 3 }] };
  const experiment = { sloTtftSeconds: 0.5, factor: 2 };
  const [bounds, goal] = [["--min=2", "--max=3"], ["--slo-ttft=500ms", "--factor=2"]];
  await assertSame({ replay: { settings } }, ["replay", ...bounds]);
  await assertSame({ simulate: { settings, experiment } }, ["simulate", ...bounds, ...goal]);
  const search = { settings, experiment: { ...experiment, keepMetric: true } };
  await assertSame({ tune: search }, ["tune", ...bounds, ...goal, "--keep-metric"]);
});
