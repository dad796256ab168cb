// The page's content security policy allows no inline script, so Trunk's own is not used.

import start from "./app.js";
import { fetchWasm } from "./unpack.js";

try {
  await start({ module_or_path: await fetchWasm("app", import.meta.url) });
} catch (cause) {
  document.querySelector(".splash")?.replaceChildren(`Replicast did not start (${cause}). Reload the page to try again.`);
  throw cause;
}

// Browsers have service workers only over HTTPS and on localhost.
navigator.serviceWorker?.register("offline.js");
