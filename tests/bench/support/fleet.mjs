// A seeded, synthetic vLLM fleet. Load follows a daily wave with bursts, each pod is scraped at its own offset, and
// pods restart now and then. The values are plausible, not physical: they are for timing and for comparing evaluators.

import { appendFileSync } from "node:fs";
import path from "node:path";

import { INTERVAL, START, seeded } from "../../peers/synthetic.mjs";
import { scratchDir } from "../../support/paths.mjs";

const BUCKETS = ["0.05", "0.1", "0.25", "0.5", "1.0", "2.5", "5.0", "10.0", "+Inf"];
const TTFT = "vllm:time_to_first_token_seconds";
const CONSONANTS = "bcdfghjklmnpqrstvwxz";
const BATCH = 128;
const DAY = 86_400;

/** How long a pod lives, in scrapes; and whether scrapes wander by up to a second, and one in fifty is missed. */
export const SHAPES = {
  steady: { life: Infinity, wanders: false },
  irregular: { life: Infinity, wanders: true },
  churn: { life: 720, wanders: false },
  "short series": { life: 40, wanders: true },
};

/** Sixteen series for each pod: three gauges, two counters and one histogram. `pods` run at any one time. */
export function* fleet({ pods, hours, shape = "steady" }) {
  for (const { name, from, until } of lives(pods, (hours * 3600) / INTERVAL, SHAPES[shape].life)) {
    const random = seeded(name);
    const offset = Math.floor(random() * (INTERVAL - 1));
    const eighths = () => Math.ceil(random() * 7) / 8;
    const [fraction, { wanders }] = [eighths(), SHAPES[shape]];
    const scrapes = [...podScrapes(random, from, until, wanders)].filter(() => !wanders || random() > 0.02);
    const times = scrapes.map(({ scrape }) => START + scrape * INTERVAL + offset + (wanders ? eighths() : fraction));
    const series = (metric, read, more) => ({
      labels: { __name__: metric, namespace: "llm", service: "chat-vllm", pod: name, model_name: "llama-3-8b", ...more },
      times,
      values: scrapes.map(read),
    });
    yield series("vllm:num_requests_running", (scrape) => scrape.running);
    yield series("vllm:num_requests_waiting", (scrape) => scrape.waiting);
    yield series("vllm:kv_cache_usage_perc", (scrape) => scrape.cache.toFixed(6));
    yield series("vllm:generation_tokens_total", (scrape) => scrape.tokens);
    yield series("vllm:request_success_total", (scrape) => scrape.counts.at(-1));
    yield series(`${TTFT}_sum`, (scrape) => scrape.seconds.toFixed(4));
    yield series(`${TTFT}_count`, (scrape) => scrape.counts.at(-1));
    yield* BUCKETS.map((le, index) => series(`${TTFT}_bucket`, (scrape) => scrape.counts[index], { le }));
  }
}

function* lives(pods, scrapes, life) {
  let count = 0;
  for (let slot = 0; slot < pods; slot++) {
    let [from, until] = [0, Math.ceil((life * (slot + 1)) / pods)];
    for (; from < scrapes; [from, until] = [until, until + life]) {
      const suffix = (count++).toString(20).padStart(5, "0").replace(/./g, (digit) => CONSONANTS[parseInt(digit, 20)]);
      yield { name: `chat-vllm-7d9c5b6f4-${suffix}`, from, until: Math.min(until, scrapes) };
    }
  }
}

function* podScrapes(random, from, until, missesScrapes) {
  const between = (low, high) => low + random() * (high - low);
  // Prometheus 2 and 3 extrapolate a counter near zero differently, at a series' start and after a missed scrape.
  const initial = { tokens: 1e7, seconds: 1e5, counts: BUCKETS.map(() => 1e4) };
  const fresh = missesScrapes ? initial : { tokens: 0, seconds: 0, counts: BUCKETS.map(() => 0) };
  let [totals, burst] = [initial, 0];
  for (let scrape = from; scrape < until; scrape++) {
    if (random() < 1 / 20_000) totals = fresh;
    burst = burst * 0.97 + (random() < 0.002 ? between(40, 160) : 0);
    const wave = 60 - 50 * Math.cos((2 * Math.PI * scrape * INTERVAL) / DAY);
    const active = Math.round(wave + burst + between(-10, 10));
    const running = Math.min(active, BATCH);
    const finished = Math.round(running * between(0.9, 1.5));
    const ttft = 0.08 + running * 0.002 + (active - running) * 0.09;
    const within = (le) => Math.round(finished * (le === "+Inf" ? 1 : 1 - Math.exp(-le / ttft)));
    totals = {
      tokens: totals.tokens + finished * Math.round(between(180, 320)),
      seconds: totals.seconds + finished * ttft,
      counts: totals.counts.map((sum, index) => sum + within(BUCKETS[index])),
    };
    yield { ...totals, scrape, running, waiting: active - running, cache: (running / 140) * between(0.9, 1.05) };
  }
}

/** Writes series as Prometheus's HTTP API answers. Returns the file's path. */
export function writeApiJson(allSeries) {
  const file = path.join(scratchDir(), "series.json");
  let before = '{"status":"success","data":{"resultType":"matrix","result":[';
  for (const { labels, times, values } of allSeries) {
    const samples = times.map((time, index) => [time, String(values[index])]);
    appendFileSync(file, before + JSON.stringify({ metric: labels, values: samples }));
    before = ",";
  }
  appendFileSync(file, "]}}\n");
  return file;
}
