// The modules that Trunk writes beside these files.

type StartWasm = (options: { module_or_path: URL | Uint8Array }) => Promise<unknown>;

declare module "*/app.js" {
  const start: StartWasm;
  export default start;
}

declare module "*/worker.js" {
  const start: StartWasm;
  export default start;
}

declare module "*/replicast-packing.js" {
  const start: StartWasm;
  export default start;
  export function unpack(packed: Uint8Array): Uint8Array | undefined;
}
