// Fills corpus/TARGET with first inputs, from the repository's own cases.

import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

import { randomCase } from "../peers/random.mjs";
import { repoPath } from "../support/paths.mjs";
import { simulate, toCsv } from "../support/releases.mjs";

const files = (pattern) => globSync(repoPath(pattern)).map((file) => readFileSync(file, "utf8"));
const success = (data) => `200 ${JSON.stringify({ status: "success", data, warnings: ["w"] })}`;
const metric = { __name__: "vllm:num_requests_running", namespace: "llm", service: "chat", pod: "chat-0" };
const values = [0, 15, 60].map((second) => [1_790_000_010 + second, "3"]);
const matrix = success({ resultType: "matrix", result: [{ metric, values }] });
const frame = {
  schema: { fields: [{ type: "time" }, { name: "Value", type: "number", labels: metric }] },
  data: { values: [[1_790_000_000_000], [1]] },
};
const service = {
  engine: "vllm", hardware: "gaudi", name: "chat", namespace: "llm", target: 7.5, min: 1, max: 9, startupSeconds: 30,
  windowSeconds: 60, labels: ["pod=pod"], only: [], series: [],
  behavior: { scaleUp: { stabilizationWindowSeconds: 30, tolerance: "50m", policies: [{ type: "Percent", value: 50, periodSeconds: 15 }] } },
};
const formats = ["adapter", "adapter-values", "keda", "opea-values", "kserve"];
const settings = formats.map((format) => ({ services: [service], format, replay: { replicas: 2, devices: 3, request: 1 } }));
const MODEL = "a=12, b=0.05, g=0.0005, B=48, Q=128";
const viewport = { autoscaler: 0, width: 30, zoom: [1, 3], sync: 2 };
const requests = [
  ...settings.flatMap((settings) => [{ op: "preview", settings, viewport }, { op: "generate", settings }]),
  ...["guideComparison", "guideContrasts"].map((op) => ({ op, settings: {}, viewport })),
  { op: "replay", settings: settings[0] },
  { op: "check", settings: settings[0], subject: "preview" },
  { op: "simulate", experiment: { model: { name: "m", text: MODEL }, shape: { kind: "step", rate: 1, seconds: 60 }, factor: 2 } },
  { op: "export", settings: settings[2], format: "csv" },
  { op: "query", expr: "rate(a_bucket[2m])", start: 1_790_000_000, end: 1_790_000_060, step: 15 },
  { op: "guide", metric: "kv-cache", engine: "tgi" },
  { op: "fetch", range: { now: 1_790_000_000, seconds: 60, start: 1_789_999_000 }, method: "raw" },
].map(({ op, ...fields }) => JSON.stringify({ [op]: fields }));

const SEEDS = {
  data: [
    ...files("tests/recorded/vllm-cpu/*.txt").map((text) => text.slice(0, text.indexOf("\n", 600) + 1)),
    ...files("tests/fuzz/series.om"),
    matrix.slice(4),
    JSON.stringify([frame]),
    JSON.stringify({ metric, values: [1, null], timestamps: [1_790_000_000_000, 1_790_000_015_000] }),
    'sep=;\r\nTime;pod;Value #A\r\n2026-09-21T16:13:35.5+02:00;a;"1,5"\r\n9/21/2026 2:13:50 PM;a;2\r\n',
    'Time,wait_seconds,"cache_perc{a=""b""}",queue_size\n2026-09-21 14:13:20,250 ms,7%,1.2 K\n',
    "$ curl -i x\nHTTP/1.1 200 OK\r\nage: 3\r\n\r\na 1\nb 2\na 3\n",
    Buffer.from("\ufeffa{b=\"c\"}\t1\n", "utf16le"),
  ],
  config: files("tests/cases/check/*/config.yaml").map((text) => text.replace(/namespace: \w+/g, "namespace: llm")),
  promql: Array.from({ length: 300 }, (_, index) =>
    randomCase("fuzz", index).query.replace(/\b(load|odd)\b/g, metric.__name__).replace(/done_total|wait_bucket/g, "a_bucket"),
  ),
  facade: [...requests, ...requests.slice(0, 3).flatMap((request) => [`${request}\n${matrix.slice(4)}`, `${request}\n${metric.__name__} 3\n${metric.__name__} 9\n`])],
  results: [
    MODEL,
    "stepMs: 12\nbatchLimit: 8\ntypical: {inputTokens: 5, outputTokens: 9}\n",
    "TIMESTAMP,ContextTokens,GeneratedTokens\n2023-11-16 18:15:46.680,374,44\n2023-11-16 18:15:50.995,396,109\n",
    '{"timestamp": 0, "input_length": 6, "output_length": 5}\n{"timestamp": 3000, "input_length": 7, "output_length": 4}\n',
    toCsv(simulate({ size: 60, seed: 1, releases: 4 }).slice(0, 8)),
    JSON.stringify({ model_id: "m", max_concurrency: 4, completed: 9, duration: 5, request_throughput: 2, mean_ttft_ms: 80, p99_itl_ms: 9 }),
    JSON.stringify({ results: [{}], config: { load_options: { concurrency: 2 } }, summary: { throughput: 5, ttft: { median: 3 } } }),
    JSON.stringify({ benchmarks: [{ config: { strategy: { type_: "constant", rate: 2 } }, metrics: { time_to_first_token_ms: { successful: { mean: 4 } } } }] }),
  ],
  live: [
    "http://me:p%20w@[::1]:9090/prefix/graph?x Header: id",
    ...["", "."].map((end) => `#preview?v=1&s=${Buffer.from(JSON.stringify({ settings: settings[0] })).toString("base64url")}${end}`),
  ].flatMap((first) => {
    const answers = [...Array(3).fill(success([metric])), ...Array(5).fill(matrix)];
    const refusal = '422 {"status":"error","error":"found duplicate series; too many samples"}';
    return [[first, ...answers].join("\n"), [first, ...answers.toSpliced(5, 0, refusal)].join("\n")];
  }),
};

for (const [target, inputs] of Object.entries(SEEDS)) {
  const dir = repoPath("tests/fuzz/corpus", target);
  mkdirSync(dir, { recursive: true });
  for (const [index, input] of inputs.entries()) writeFileSync(`${dir}/seed-${index}`, input);
}
