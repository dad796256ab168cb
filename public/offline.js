// A service worker that keeps a copy of the site's own files, for when the server cannot be reached.
// It always asks the server first, so an update needs no version here. It lets every other request pass.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const CACHE = `replicast ${worker.registration.scope}`;
const NOT_IN_THE_PAGE = ["./", "index.html", "start-worker.js", "worker.js", "worker_bg.wasm.lzma", "examples/vllm-cpu.json"];

worker.addEventListener("install", (event) => event.waitUntil(copySite()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const url = event.request.url.split(/[?#]/)[0];
  if (isOfTheSite(url)) event.respondWith(freshOrCopy(event, url));
});

/** @param {string} url */
function isOfTheSite(url) {
  const { scope } = worker.registration;
  return url.startsWith(scope) && /^(|[\w-]+\.(html|css|js|wasm|wasm\.lzma|svg)|examples\/[\w-]+\.json)$/.test(url.slice(scope.length));
}

async function copySite() {
  const page = await (await fetch("./")).text();
  const linked = [...page.matchAll(/ (?:href|src)="([^"]+)"/g)].map(([, path]) => path);
  const urls = [...linked, ...NOT_IN_THE_PAGE].map((path) => new URL(path, worker.registration.scope).href);
  await (await caches.open(CACHE)).addAll([...new Set(urls)].filter(isOfTheSite));
}

/**
 * @param {FetchEvent} event
 * @param {string} url
 * @returns {Promise<Response>}
 */
async function freshOrCopy(event, url) {
  const cache = await caches.open(CACHE);
  try {
    const response = await fetch(event.request);
    if (response.ok) event.waitUntil(cache.put(url, response.clone()));
    return response;
  } catch {
    return (await cache.match(url)) ?? Response.error();
  }
}
