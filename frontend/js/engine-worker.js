// A worker that holds one model, through the package that `make js` builds.
import { load } from "shiwake";
import { answer } from "./calls.js";

/** @type {import("shiwake").Model} */
let model;

/** The longest that a worker rehearses, in milliseconds. */
const rehearsal = 400;

/**
 * A browser compiles WebAssembly when it first runs, and optimises it once it has run for a while.
 * Getting that done before the first request nearly halves its work on the first paste.
 */
async function rehearse() {
  let end = performance.now() + rehearsal;
  self.addEventListener("message", () => (end = 0), { once: true });
  const pause = () => new Promise((resolve) => setTimeout(resolve));
  for (await pause(); performance.now() < end; await pause()) {
    await model.classify(["1号機のポンプが、異音で停止した。", "Seal replaced."], { noSplit: true, allScores: true });
  }
}

answer({
  /**
   * @param {Blob} file
   * @param {WebAssembly.Module} engine
   */
  async load(file, engine) {
    model = await load(file, { engine });
    rehearse();
    return model.info;
  },
  /** @type {import("shiwake").Model["classify"]} */
  classify: (/** @type {any} */ texts, options) => /** @type {any} */ (model.classify(texts, options)),
  /** @type {import("shiwake").Model["explain"]} */
  explain: (text, label) => model.explain(text, label),
  /**
   * Takes UTF-8, and gives each sentence's start and end in it as 32-bit integers.
   * @param {Uint8Array} bytes
   */
  async split(bytes) {
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    const encoder = new TextEncoder();
    let [at, offset] = [0, 0];
    const advance = (/** @type {number} */ to) => (offset += encoder.encode(text.slice(at, (at = to))).length);
    const bounds = (await model.split(text)).flatMap((sentence) => [advance(text.indexOf(sentence.text, at)), advance(at + sentence.text.length)]);
    return new Uint8Array(Uint32Array.from(bounds).buffer);
  },
});
