// Times the built dashboard in Chromium: opening it, loading a synthetic fleet, and moving the target slider.

import { statSync } from "node:fs";

import { startSite } from "../browser/page.mjs";
import { fleet, writeApiJson } from "./support/fleet.mjs";
import { MACHINE, flags, printTable, quantile } from "./support/measure.mjs";

const { moves, openings } = flags({ moves: 60, openings: 3 });
const FLEETS = { "a day of 32 pods": { pods: 32, hours: 24 }, "a week of 64 pods": { pods: 64, hours: 168 } };

/** Runs in the page. `nextPaint` gives the time at which the chart has next been drawn in full. */
function watchPaints() {
  const { getContext } = HTMLCanvasElement.prototype;
  let onPaint;
  window.longTasks = [];
  const keep = (tasks) => window.longTasks.push(...tasks.getEntries().map(({ duration }) => duration));
  new PerformanceObserver(keep).observe({ type: "longtask" });
  window.nextPaint = () => new Promise((resolve) => (onPaint = resolve));
  window.firstPaint = window.nextPaint();
  HTMLCanvasElement.prototype.getContext = function (...args) {
    // All panes are drawn within one frame, and a timer fires only after that frame.
    const resolve = onPaint;
    if (this.matches(".signal-pane")) setTimeout(() => resolve(performance.now()));
    return getContext.apply(this, args);
  };
}

/** Runs in the page. */
async function moveSlider([slider, moves]) {
  const times = [];
  for (let move = 0; move < moves; move++) {
    await new Promise((resolve) => setTimeout(resolve, 50 + (move % 17)));
    const [painted, started] = [window.nextPaint(), performance.now()];
    slider.stepUp(move % 40 < 20 ? 1 : -1);
    slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
    times.push((await painted) - started);
  }
  return times;
}

async function timeLoad(dashboard, file) {
  const { page } = dashboard;
  await page.evaluate(() => {
    const picked = new Promise((resolve) => addEventListener("change", resolve, { capture: true }));
    window.loaded = picked.then(async ({ timeStamp }) => (await window.nextPaint()) - timeStamp);
  });
  await dashboard.pickFiles(file);
  return page.evaluate(() => window.loaded);
}

const row = (name, times) => [name, times.length, quantile(times, 0.5), quantile(times, 0.95)];

async function measure(site, name, file) {
  const [opened, loads] = [[], []];
  let dashboard;
  for (let run = 0; run < openings; run++) {
    await dashboard?.page.context().close();
    dashboard = await site.open({}, watchPaints);
    opened.push(await dashboard.page.evaluate(() => window.firstPaint));
    await dashboard.page.evaluate(() => (window.longTasks = []));
    loads.push(await timeLoad(dashboard, file));
  }
  await dashboard.click("Gaudi", "radio");
  const slider = await dashboard.page.getByRole("slider", { name: "Target slider" }).elementHandle();
  const redraws = await dashboard.page.evaluate(moveSlider, [slider, moves]);
  const longTasks = await dashboard.page.evaluate(() => window.longTasks);
  await dashboard.page.context().close();
  printTable(
    [`Until the chart is drawn, with ${name}, in ms`, "Runs", "Median", "95th percentile"],
    [
      row("Opening the page, with an empty cache", opened),
      row(`Loading ${(statSync(file).size / 1e6).toFixed(0)} MB of API JSON`, loads),
      row("Moving the target slider", redraws),
    ],
  );
  console.log(`Main-thread tasks over 50 ms while loading and sliding: ${longTasks.join(", ") || "none"}`);
}

console.log(`Synthetic fleets; ${MACHINE}`);
const site = await startSite();
try {
  for (const [name, size] of Object.entries(FLEETS)) await measure(site, name, writeApiJson(fleet(size)));
} finally {
  await site.close();
}
