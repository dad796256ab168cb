// Builds the plugin from the dashboard in ../../dist: an AMD module that takes React and @grafana/* from Grafana.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";

import CopyPlugin from "copy-webpack-plugin";
import webpack from "webpack";

/** @type {(...parts: string[]) => string} */
const repo = (...parts) => path.join(import.meta.dirname, "../..", ...parts);
/** @type {(...parts: string[]) => string} */
const read = (...parts) => readFileSync(repo(...parts), "utf8");

const CORE_FILES = readdirSync(repo("dist"))
  .filter((name) => /wasm|worker|pack/.test(name))
  .map((name) => repo("dist", name));

// Grafana lets browsers cache a plugin's files, and only module.js gets a new address with a new version.
const hash = CORE_FILES.reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256"));
const coreFolder = `core-${hash.digest("hex").slice(0, 8)}`;

const pageStyles = [...read("public/index.html").matchAll(/rel="css" href="(.+?)"/g)].map(([, file]) => read("public", file));

/** @param {Buffer} template */
function describe(template) {
  const { version } = JSON.parse(read("plugin/js/package.json"));
  return String(template).replace("%VERSION%", version).replace("%TODAY%", new Date().toISOString().slice(0, 10));
}

/** @type {webpack.Configuration} */
export default {
  mode: "production",
  devtool: "source-map",
  context: path.join(import.meta.dirname, "src"),
  entry: { module: "./module.ts" },
  output: { clean: true, library: { type: "amd" }, publicPath: "" },
  externals: ["react", /^@grafana\//, { "amd-module": "module" }],
  resolve: { extensions: [".ts", ".tsx", ".js"], alias: { "replicast-site": repo("dist") } },
  module: {
    parser: { javascript: { url: false } },
    rules: [{ test: /\.tsx?$/, loader: "esbuild-loader", options: { target: "es2022" } }],
  },
  performance: false,
  plugins: [
    new webpack.DefinePlugin({
      CORE_FOLDER: JSON.stringify(coreFolder),
      STYLES: JSON.stringify([...pageStyles, read("plugin/grafana/src/panel.css")].join("\n")),
    }),
    new CopyPlugin({
      patterns: [
        { from: "plugin.json", transform: describe },
        { from: "img", to: "img" },
        { from: repo("public/icon.svg"), to: "img/logo.svg" },
        { from: repo("docs/grafana.md"), to: "README.md" },
        { from: repo("CHANGELOG.md") },
        { from: repo("LICENSE") },
        { from: "*.json", context: "../provisioning/dashboards", to: "examples" },
        { from: "../vllm-panel.json", to: "examples" },
        ...CORE_FILES.map((from) => ({ from, to: coreFolder, info: { minimized: true } })),
      ],
    }),
  ],
};
