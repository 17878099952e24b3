import js from "@eslint/js";
import globals from "globals";

const shipped = ["wasm/js/**", "wasm/worker/js/**", "frontend/js/**"];

export default [
  { ignores: ["bin/", "build/", "dist/", "trainer/worker/built/", "trainer/site/built/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.worker, ...globals.serviceworker } },
    rules: { eqeqeq: "error", "no-eval": "error", "no-implied-eval": "error", "no-new-func": "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: shipped,
    ignores: ["**/*.test.js"],
    rules: {
      "no-restricted-imports": ["error", {
        patterns: [{ regex: "^(?!\\.|node:|(shiwake|go-runtime|wasm-exec)$)", message: "release/licences.sh credits no npm package, so none may be bundled." }],
      }],
    },
  },
  // Tests and benchmarks run in Node, and hand functions to a browser.
  { ignores: shipped, languageOptions: { globals: globals.node } },
];
