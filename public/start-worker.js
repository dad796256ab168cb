// What a Web Worker imports to run the core.

import { fetchWasm } from "./unpack.js";
import start from "./worker.js";

/** @returns {Promise<void>} */
export default async function startWorker() {
  await start({ module_or_path: await fetchWasm("worker", import.meta.url) });
}
