// The dashboard's own WebAssembly, which exports the panel.

import amdModule from "amd-module";
import instantiate, { PanelHandle } from "replicast-site/app.js";
import { fetchWasm } from "replicast-site/unpack.js";

export type { PanelHandle };

let instantiated: Promise<unknown> | undefined;

/** All panels share one instance, and each starts a worker of its own. */
export async function mount(root: Element): Promise<PanelHandle> {
  const base = new URL(`${CORE_FOLDER}/`, new URL(amdModule.uri, document.baseURI));
  instantiated ??= fetchWasm("app", base)
    .then((wasm) => instantiate({ module_or_path: wasm }))
    .catch((error: unknown) => {
      instantiated = undefined;
      throw error;
    });
  await instantiated;
  return new PanelHandle(root, base.href);
}
