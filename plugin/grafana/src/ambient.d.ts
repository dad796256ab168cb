/** Set by webpack.config.js. */
declare const CORE_FOLDER: string;
declare const STYLES: string;

/** AMD's `module`. Grafana's loader puts the plugin's address in it, which may be a CDN's. */
declare module "amd-module" {
  const module: { uri: string };
  export default module;
}

declare module "replicast-site/unpack.js" {
  export function fetchWasm(name: "app", base: URL): Promise<Uint8Array>;
}

/** Written by Trunk; see web/src/bin/app/panel_handle.rs. */
declare module "replicast-site/app.js" {
  export default function instantiate(options: { module_or_path: Uint8Array }): Promise<unknown>;

  export class PanelHandle {
    constructor(root: Element, baseUrl: string);
    show(hosting: string, frames: object | undefined): void;
    destroy(): void;
  }
}
