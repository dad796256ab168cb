// Times five scaling queries beside Prometheus and VictoriaMetrics, and checks our answers against Prometheus's.

import { readFileSync } from "node:fs";

import { workerWith } from "../browser/worker.mjs";
import { assertSameAnswer, prometheusWith, queryArguments, writeSeries } from "../peers/prometheus.mjs";
import { INTERVAL, START } from "../peers/synthetic.mjs";
import { victoriaMetricsWith } from "../peers/victoria-metrics.mjs";
import { cliText } from "../support/cli.mjs";
import { repoPath } from "../support/paths.mjs";
import { SHAPES, fleet } from "./support/fleet.mjs";
import { MACHINE, flags, medians, printTable, ratio } from "./support/measure.mjs";

const { pods, hours, runs, shapes } = flags({ pods: 32, hours: 24, runs: 5, shapes: Object.keys(SHAPES).join() });
const range = { start: START, end: START + hours * 3600, step: INTERVAL };
const queries = readFileSync(repoPath("tests", "bench", "support", "queries.txt"), "utf8").trim().split("\n");

const evaluationTime = (body) => JSON.parse(body).data.stats.timings.evalTotalTime * 1000;

async function timed(ask) {
  const started = performance.now();
  return { body: await ask(), milliseconds: performance.now() - started };
}

/** The four take turns, so that a busy moment slows all of them. */
async function measure(query, file, { prometheus, victoria, worker }) {
  const theirs = await timed(() => prometheus.ask(query, range));
  const victorias = await timed(() => victoria.ask(query, range));
  const native = cliText(queryArguments(query, range, file), { profile: "release" });
  const wasm = await worker.ask({ query: { expr: query, ...range } });
  for (const ours of [native, wasm.body]) {
    if (assertSameAnswer(ours, theirs.body, query) === 0) throw new Error(`${query} gives nothing.`);
  }
  if (JSON.parse(victorias.body).data.result.length === 0) throw new Error(`VictoriaMetrics has nothing for ${query}.`);
  return {
    evaluation: evaluationTime(theirs.body),
    request: theirs.milliseconds,
    victoria: victorias.milliseconds,
    native: evaluationTime(native),
    wasm: wasm.milliseconds,
  };
}

async function measureShape(shape) {
  const file = writeSeries(fleet({ pods, hours, shape }));
  const sides = {
    prometheus: await prometheusWith(file),
    victoria: await victoriaMetricsWith(file),
    worker: await workerWith(file),
  };
  try {
    const results = [];
    for (const query of queries) results.push(await medians(runs, () => measure(query, file, sides)));
    return results;
  } finally {
    await Promise.all(Object.values(sides).map((side) => side.stop()));
  }
}

function row(name, results) {
  const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
  const [evaluation, victoria, native, request, wasm] = ["evaluation", "victoria", "native", "request", "wasm"].map(total);
  const ratios = [ratio(evaluation, native), ratio(victoria, native)];
  return [name, evaluation, victoria, native, ...ratios, request, wasm, ratio(request, wasm)];
}

console.log(`${pods} synthetic pods over ${hours} h; median of ${runs} runs, in ms; ${MACHINE}\n`);
console.log(queries.map((query, index) => `${index + 1}. ${query}`).join("\n"));
const rows = [];
for (const [index, shape] of shapes.split(",").entries()) {
  const results = await measureShape(shape);
  if (index === 0) rows.push(...results.map((result, query) => row(`Query ${query + 1}, ${shape}`, [result])));
  rows.push(row(`All five, ${shape}`, results));
}
const native = ["Prometheus, evaluation", "VictoriaMetrics, request", "Native, evaluation", "÷ Prometheus", "÷ VictoriaMetrics"];
printTable(["", ...native, "Prometheus, request", "WASM, request", "Ratio"], rows);
console.log("Every answer of ours agrees with Prometheus's.");
