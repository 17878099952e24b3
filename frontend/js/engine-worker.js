// A worker that holds one model, through the package that `make js` builds.
import { load } from "shiwake";
import { answer } from "./calls.js";

/** @type {import("shiwake").Model} */
let model;

answer({
  /**
   * @param {Blob} file
   * @param {WebAssembly.Module} engine
   */
  async load(file, engine) {
    model = await load(file, { engine });
    return model.info;
  },
  /** @type {import("shiwake").Model["classify"]} */
  classify: (/** @type {any} */ texts, options) => /** @type {any} */ (model.classify(texts, options)),
  /** @type {import("shiwake").Model["explain"]} */
  explain: (text, label) => model.explain(text, label),
});
