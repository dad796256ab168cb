// The page's content security policy allows no inline script, so Trunk's own is not used.

try {
  // Imported here, a script that does not arrive is caught too.
  const [app, { fetchWasm }] = await Promise.all([import("./app.js"), import("./unpack.js")]);
  await app.default({ module_or_path: await fetchWasm("app", import.meta.url) });
} catch (cause) {
  const text = `Replicast did not start (${cause}). Reload to try again. It needs a browser with WebAssembly and its SIMD.`;
  document.querySelector(".splash")?.replaceChildren(text);
  throw cause;
}

// Browsers have service workers only over HTTPS and on localhost.
navigator.serviceWorker?.register("offline.js");

export {};
