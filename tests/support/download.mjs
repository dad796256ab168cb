// What a first visit downloads of dist/.

import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

import { repoPath } from "./paths.mjs";

export const FRAME = /\.(css|html)$/;
export const COMPONENTS = /^app|\.(css|html)$/;

export function gzippedKilobytes(names) {
  const entries = readdirSync(repoPath("dist"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && names.test(entry.name));
  return files.reduce((sum, { parentPath, name }) => sum + gzipSync(readFileSync(path.join(parentPath, name))).length / 1000, 0);
}
