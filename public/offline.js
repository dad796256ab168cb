// A service worker that keeps a copy of the site's own files, for when the server is down or cannot be reached.
// It asks the server first, and lets every other request pass.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = `replicast ${scope}`;
const PAGES = ["./", "index.html"];
const PATIENCE_MS = 3000;

/**
 * Each other file with its checksum, which web/packing fills in. A new release thus changes this script, and the
 * browser installs it again.
 *
 * @type {Record<string, string>}
 */
const CHECKSUMS = {};

const URLS = [...PAGES, ...Object.keys(CHECKSUMS)].map((name) => new URL(name, scope).href);
let isPageFromCopy = false;

worker.addEventListener("install", (event) => event.waitUntil(copySite()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const url = event.request.url.split(/[?#]/)[0];
  if (URLS.includes(url)) event.respondWith(freshOrCopy(event.request, url));
});

/** All files or none: a damaged answer leaves the earlier copy as it is. */
async function copySite() {
  const files = Object.entries(CHECKSUMS).map(([name, integrity]) => new Request(name, { integrity }));
  await (await caches.open(CACHE)).addAll([...PAGES, ...files]);
  await worker.skipWaiting();
}

/**
 * @param {Request} request
 * @param {string} url
 * @returns {Promise<Response>}
 */
async function freshOrCopy(request, url) {
  const copy = await caches.match(url, { cacheName: CACHE });
  if (!copy) return fetch(request);
  if (request.mode !== "navigate") return isPageFromCopy ? copy : ((await fresh(request)) ?? copy);
  const page = await Promise.race([fresh(request), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  isPageFromCopy = !page;
  return page ?? copy;
}

/**
 * @param {Request} request
 * @returns {Promise<Response | undefined>}
 */
async function fresh(request) {
  const response = await fetch(request).catch(() => undefined);
  return response && response.status < 500 ? response : undefined;
}
