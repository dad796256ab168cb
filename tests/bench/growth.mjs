// Runs each command on some data and on ten times as much, and compares the time and memory.

import { writeFileSync } from "node:fs";
import path from "node:path";

import { writeSeries } from "../peers/prometheus.mjs";
import { cliPath, cliText } from "../support/cli.mjs";
import { scratchDir } from "../support/paths.mjs";
import { fleet, writeApiJson } from "./support/fleet.mjs";
import { writeFaultyAutoscalers, writeKpis, writeModel, writeTrace } from "./support/jobs.mjs";
import { MACHINE, cost, flags, medians, printTable, ratio } from "./support/measure.mjs";

const { pods, hours, runs } = flags({ pods: 32, hours: 12, runs: 3 });

const config = path.join(scratchDir(), "autoscaler.yaml");
writeFileSync(config, cliText(["generate", "--name=chat-vllm", "--namespace=llm"], { profile: "release" }));

const QUANTILE = "histogram_quantile(0.95, sum by (le) (rate(vllm:time_to_first_token_seconds_bucket[5m])))";
const COMMANDS = {
  replay: ["replay", "--json"],
  "replay, per pod": ["replay", "--json", "--metric", "kv-cache"],
  generate: ["generate"],
  explain: ["explain"],
  check: ["check", config],
  query: ["query", QUANTILE, "--step", "15s", "--json"],
};
const GROWTH = {
  longer: [{ pods, hours }, { pods, hours: hours * 10 }],
  wider: [{ pods, hours }, { pods: pods * 10, hours }],
  "longer, with churn": [{ pods, hours, shape: "churn" }, { pods, hours: hours * 10, shape: "churn" }],
};

const onTrace = (command) => (times) => [command, "--model", writeModel(), "--arrivals", writeTrace(times)];
const compare = (file) => ["compare", "--baseline", file, "--candidate", file];
const OTHER_INPUTS = {
  "check: from 300 autoscalers": (times) => ["check", writeFaultyAutoscalers(300 * times)],
  "simulate: from an hour": onTrace("simulate"),
  "tune: from an hour": onTrace("tune"),
  "compare: from 600 KPIs": (times) => compare(writeKpis({ labs: times })),
  "compare: from 20 releases": (times) => compare(writeKpis({ releases: 20 * times })),
};

const on = (command, files) => files.map((file) => [...command, "--data", file]);

async function row(name, commands) {
  const measure = (command) => medians(runs, () => cost(cliPath("release"), command));
  const [small, large] = [await measure(commands[0]), await measure(commands[1])];
  const cells = (field) => [small[field], large[field], ratio(large[field], small[field])];
  return [name, ...cells("milliseconds"), ...cells("megabytes")];
}

console.log(`From ${pods} synthetic pods over ${hours} h; whole processes, median of ${runs} runs; ${MACHINE}`);
const rows = [];
for (const [growth, sizes] of Object.entries(GROWTH)) {
  const files = sizes.map((size) => writeApiJson(fleet(size)));
  for (const [name, command] of Object.entries(COMMANDS)) rows.push(await row(`${name}: ${growth}`, on(command, files)));
}
rows.push(await row("replay: longer, OpenMetrics", on(COMMANDS.replay, GROWTH.longer.map((size) => writeSeries(fleet(size))))));
for (const [name, command] of Object.entries(OTHER_INPUTS)) rows.push(await row(name, [1, 10].map(command)));
printTable(["", "ms", "Tenfold", "Growth", "MB", "Tenfold", "Growth"], rows);
