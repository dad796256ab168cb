import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig([
  globalIgnores(["**/dist/", "target/", ".toolchain/"]),
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["public/**"], languageOptions: { globals: { ...globals.browser, ...globals.serviceworker } } },
  {
    // These hand functions to the page.
    files: ["tests/browser/**", "tests/bench/**", "tests/grafana/**", "tests/support/download.mjs"],
    languageOptions: { globals: globals.browser },
  },
]);
