// The browser's side of a contender.

/** @import { Turn } from "../contenders.js" */

/**
 * @typedef {object} Loaded
 * @property {string} runs
 * @property {() => number} [memoryBytes]
 * @property {(turn: Turn) => () => Promise<() => number[][]>} plan
 *   gives the call that is timed, which gives a way to read its scores afterwards
 *
 * @typedef {(fetchBytes: (path: string) => Promise<Uint8Array<ArrayBuffer>>, file: string) => Promise<() => Promise<Loaded>>} Fetcher
 *   fetches what a contender needs, and gives the step that loads it
 */

/** @type {Record<string, () => Promise<Fetcher>>} */
const fetchers = {
  "wasm-relaxed": async () => (await import("./shiwake.js")).withKernels("auto"),
  "wasm-simd128": async () => (await import("./shiwake.js")).withKernels("simd128"),
  "onnxruntime-web": async () => (await import("./onnxruntime.js")).default,
  "transformers.js": async () => (await import("./transformers.js")).default,
};

/**
 * @param {string} name
 * @param {string} folder
 * @param {string} file
 */
export async function prepare(name, folder, file) {
  const load = await (await fetchers[name]())(async (path) => {
    const response = await fetch(new URL(path, location.origin + folder));
    if (!response.ok) throw new Error(`${path}: HTTP status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  }, file);
  /** @type {Loaded | undefined} */
  let loaded;

  return async (/** @type {string} */ json) => {
    /** @type {Turn} */
    const turn = JSON.parse(json);
    const loadStart = performance.now();
    loaded ??= await load();
    const loadMs = performance.now() - loadStart;
    const call = loaded.plan(turn);
    const ms = [];
    let scores;
    while (ms.length < turn.calls) {
      const start = performance.now();
      scores = await call();
      ms.push(performance.now() - start);
    }
    return JSON.stringify({ runs: loaded.runs, ms, scores: scores?.(), loadMs, memoryBytes: loaded.memoryBytes?.() });
  };
}
