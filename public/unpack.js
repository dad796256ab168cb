// The page, the worker and the Grafana panel fetch their WASM through this; see web/packing.

import startPacking, { unpack } from "./replicast-packing.js";

/**
 * @param {"app" | "worker"} name
 * @param {string | URL} base the address that the site's files are found beside
 * @returns {Promise<Uint8Array>}
 */
export async function fetchWasm(name, base) {
  const file = `${name}_bg.wasm.lzma`;
  const [response] = await Promise.all([
    fetch(new URL(file, base)),
    startPacking({ module_or_path: new URL("replicast-packing_bg.wasm", base) }),
  ]);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${file}`);
  const wasm = unpack(new Uint8Array(await response.arrayBuffer()));
  if (!wasm) throw new Error(`${file} is cut off or damaged`);
  return wasm;
}
