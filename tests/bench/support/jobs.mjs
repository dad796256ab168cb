// Synthetic inputs for Check, Tune and Compare, as files.

import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { repoPath, scratchDir } from "../../support/paths.mjs";
import { simulate, toCsv } from "../../support/releases.mjs";

function written(name, text) {
  const file = path.join(scratchDir(), name);
  writeFileSync(file, text);
  return file;
}

const copies = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const writeModel = () => written("model.txt", "a=12, b=0.05, g=0.0005, B=48, Q=128");

export function writeFaultyAutoscalers(count) {
  const faulty = readFileSync(repoPath("tests/cases/check/keda-average-averaged-again/config.yaml"), "utf8");
  const workload = faulty.match(/scaleTargetRef:\n(?:.*\n)*? +name: (\S+)/)[1];
  return written("fleet.yaml", copies(count, (index) => faulty.replaceAll(workload, `w${index}x`)).join("---\n"));
}

/** Each lab has 600 KPIs, of models of its own. */
export function writeKpis({ labs = 1, releases = 20 } = {}) {
  const lab = (index) =>
    simulate({ size: 600, seed: index + 1, slowdown: 1.08, releases }).map((kpi) => ({ ...kpi, model: `${kpi.model}-${index}` }));
  return written("kpis.csv", toCsv(copies(labs, lab).flat()));
}

/** The rate swings between 1 and 5 requests a second, every twenty minutes. */
export function writeTrace(hours) {
  const lines = [];
  for (let time = 0; time < hours * 3600; time += 1 / (3 + 2 * Math.sin((time * Math.PI) / 600))) {
    const lengths = { input_length: 100 + ((lines.length * 37) % 900), output_length: 20 + ((lines.length * 53) % 300) };
    lines.push(JSON.stringify({ timestamp: Math.round(time * 1000), ...lengths }));
  }
  return written("trace.jsonl", lines.join("\n"));
}
