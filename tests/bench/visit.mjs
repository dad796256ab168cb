// What a first visit downloads, and how long it and the next take until the chart is there.

import { launchChromium } from "../support/browser.mjs";
import { COMPONENTS, FRAME, serveOverLine, visitTwice } from "../support/download.mjs";
import { repoPath } from "../support/paths.mjs";
import { MACHINE, flags, printTable, quantile } from "./support/measure.mjs";

const { runs } = flags({ runs: 5 });
const LINES = {
  Loopback: {},
  "50 Mbit/s, 20 ms": { megabits: 50, roundTrip: 20 },
  "10 Mbit/s, 40 ms": { megabits: 10, roundTrip: 40 },
};

console.log(MACHINE);
const browser = await launchChromium();
const rows = [];
try {
  for (const [name, line] of Object.entries(LINES)) {
    const server = await serveOverLine(repoPath("dist"), line);
    const visits = [];
    for (let run = 0; run < runs; run++) visits.push(await visitTwice(browser, server.url));
    await server.close();
    const medians = ["first", "second"].map((which) => quantile(visits.map((visit) => visit[which]), 0.5));
    rows.push([name, ...medians, ...[FRAME, COMPONENTS, /./].map((names) => server.kilobytes(names) / runs)]);
  }
} finally {
  await browser.close();
}
printTable(["Line", "First visit, ms", "Second visit, ms", "Frame, kB", "With the components, kB", "In all, kB"], rows);
