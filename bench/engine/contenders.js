// Each contender runs in a page or a process of its own, and works only when it is given a turn.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { build } from "esbuild";
import { launchChromium, root, serve } from "../../wasm/test/chromium.js";
import { startServe } from "../../wasm/worker/test/serve.js";
import { unitScores, wordWeights } from "./page/scores.js";

/**
 * @typedef {object} Case One call; prepare/cases.go explains the fields.
 * @property {string[]} texts
 * @property {boolean} noSplit
 * @property {boolean} [allScores]
 * @property {boolean} [explain] the first text, in place of classifying
 * @property {string[]} units
 * @property {number[][]} ids
 *
 * @typedef {Case & {batches: number[][], calls: number}} Turn A peer takes the units in these batches.
 *
 * @typedef {object} Answer
 * @property {string} runs the kernel set or the peer's version
 * @property {number[]} ms of each call
 * @property {number[][]} scores of each unit, in the order in which they were taken
 *
 * @typedef {object} Contender
 * @property {string} name
 * @property {boolean} peer
 * @property {(turn: Turn) => Promise<Answer>} take
 * @property {() => unknown} close
 */

export const work = join(root, "build/bench");

/**
 * @param {string} model
 * @param {{threads: number, python?: string, file?: string}} options with `python`, the peer
 * @returns {Contender}
 */
export function native(model, { threads, python, file = "model.safetensors" }) {
  const [command, ...args] = python
    ? [python, join(import.meta.dirname, "peer_native.py"), join(work, model, "onnx/model_quantized.onnx"), String(threads)]
    : [join(work, "native"), join(work, model, file)];
  const child = spawn(command, args, { env: { ...process.env, GOMAXPROCS: String(threads) }, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    name: python ? "onnxruntime" : "native",
    peer: Boolean(python),
    async take(turn) {
      child.stdin.write(JSON.stringify(turn) + "\n");
      const line = await lines.next();
      if (line.done) throw new Error(`${command} stopped`);
      return JSON.parse(line.value);
    },
    close: () => child.stdin.end(),
  };
}

/**
 * `trainer serve`, timed from the client's side.
 * @param {string} model
 * @param {string} file
 * @returns {Promise<Contender>}
 */
export async function overHTTP(model, file) {
  const server = await startServe(join(work, model, file));
  const { labels } = await server.ask({ path: "/v1/model" });
  return {
    name: "http",
    peer: false,
    async take({ texts, noSplit, allScores, explain, calls }) {
      const call = explain ? { path: "/v1/explain", body: { text: texts[0] } } : { body: { texts, noSplit, allScores } };
      const ms = [];
      let reply;
      while (ms.length < calls) {
        const start = performance.now();
        reply = await server.ask(call);
        ms.push(performance.now() - start);
      }
      return { runs: "trainer serve", ms, scores: explain ? wordWeights(reply.words) : unitScores(reply.results, labels) };
    },
    close: server.close,
  };
}

/** @typedef {Awaited<ReturnType<typeof startBrowser>>} Browser */

/** @param {string} peers the folder in which the peers are installed */
export async function startBrowser(peers) {
  await build({
    entryPoints: [join(import.meta.dirname, "page/main.js")],
    outdir: join(work, "page"),
    bundle: true,
    splitting: true,
    format: "esm",
    nodePaths: [join(peers, "node_modules")],
    // transformers.js would take onnxruntime's WebGPU build, which is larger and no faster on a processor.
    alias: { shiwake: join(root, "dist/js/index.js"), "onnxruntime-web/webgpu": "onnxruntime-web/wasm" },
    absWorkingDir: peers,
  });
  const folders = { work, js: join(root, "dist/js"), ort: join(peers, "node_modules/onnxruntime-web/dist") };
  const fineClock = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
  const server = await serve(folders, fineClock);
  const chromium = await launchChromium();
  return {
    version: chromium.version(),
    close: () => chromium.close().finally(server.close),

    /**
     * Opens a fresh page, which fetches its files at once and loads them on its first turn.
     * @param {"wasm-relaxed" | "wasm-simd128" | "onnxruntime-web" | "transformers.js"} name
     * @param {string} model
     */
    async open(name, model, file = "model.safetensors") {
      const page = await chromium.newPage();
      await page.goto(server.origin);
      const runner = await page.evaluateHandle(
        async ([main, ...args]) => (await import(main)).prepare(...args),
        ["/work/page/main.js", name, `/work/${model}/`, file],
      );
      return {
        name,
        peer: !name.startsWith("wasm"),
        /** @type {(turn: Turn) => Promise<Answer & {loadMs: number, memoryBytes?: number}>} */
        take: async (turn) => JSON.parse(await runner.evaluate((take, json) => take(json), JSON.stringify(turn))),
        close: () => page.close(),
      };
    },
  };
}
