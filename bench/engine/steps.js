// What the benchmark measures. Each step starts its own contenders, so that any can be run alone.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../../wasm/test/chromium.js";
import { native, work } from "./contenders.js";
import { differences, median, race, run } from "./race.js";

/** @import { Browser, Case, Contender } from "./contenders.js" */
/** @typedef {{browser: Browser, peers: string, trained?: string}} Setting */

export const models = ["minilm", "bert-base"];
const inBrowser = /** @type {const} */ (["wasm-relaxed", "wasm-simd128", "onnxruntime-web", "transformers.js"]);

/** Rounds in turn, and calls in each. A thousand sentences take long enough to even out noise in one call. */
export const efforts = {
  sentence: { rounds: 5, calls: 10 },
  report: { rounds: 3, calls: 1 },
  documents: { rounds: 3, calls: 1 },
  "1000-sentences": { rounds: 1, calls: 1 },
};

/** @type {(model: string) => {cases: Record<string, Case>, operationsPerToken: number}} */
export const plan = (model) => JSON.parse(readFileSync(join(work, model, "plan.json"), "utf8"));

/**
 * @template {Contender} C
 * @template T
 * @param {(C | Promise<C>)[]} starting
 * @param {string} model
 * @param {(contenders: C[]) => Promise<T>} use gets the contenders warm, with their code fully optimised
 */
async function withWarm(starting, model, use) {
  const contenders = await Promise.all(starting);
  try {
    const { sentence } = plan(model).cases;
    for (const contender of contenders) {
      for (const end = Date.now() + 800; Date.now() < end; ) await run(contender, sentence, { calls: 3 });
    }
    return await use(contenders);
  } finally {
    await Promise.all(contenders.map((contender) => contender.close()));
  }
}

/**
 * From bytes in memory to the first answer, each time in a new page.
 * @param {Setting} setting
 * @param {string} model
 */
async function firstAnswer({ browser }, model) {
  const { sentence } = plan(model).cases;
  const timings = inBrowser.map((name) => ({ name, peer: false, runs: "", rounds: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < 3; round++) {
    for (const timing of timings) {
      const page = await browser.open(timing.name, model);
      const { runs, loadMs, ms } = await page.take({ ...sentence, batches: [[0]], calls: 1 });
      Object.assign(timing, { runs, peer: page.peer }).rounds.push(loadMs + ms[0]);
      await page.close();
    }
  }
  return timings.map((timing) => ({ ...timing, ms: median(timing.rounds) }));
}

/**
 * Times a model with no encoder to speak of, on each case and on ever longer texts.
 * @param {Setting} setting
 */
function textHandling({ browser }) {
  const [model, file] = [models[0], "text-only.safetensors"];
  return withWarm(/** @type {Promise<Contender>[]} */ ([browser.open("wasm-relaxed", model, file), native(model, { threads: 1, file })]), model, async (contenders) => {
    const { cases } = plan(model);
    const prose = cases["1000-sentences"].texts.join("\n") + "\n";
    /** @type {Record<string, unknown>} */
    const figures = {};
    for (const name of Object.keys(efforts)) figures[name] = await race(contenders, cases[name], { rounds: 3, calls: 5 });
    for (const megabytes of [0.1, 1, 10]) {
      const text = Buffer.alloc(megabytes * 1e6, prose).toString();
      figures[`${megabytes} MB`] = await race(contenders, { texts: [text], noSplit: false, units: [], ids: [] }, { rounds: 1, calls: 1 });
    }
    return figures;
  });
}

/**
 * Wasm memory after the largest cases, and then along 100,000 calls on one word.
 * @param {Setting} setting
 */
function memory({ browser }) {
  const [model] = models;
  return withWarm([browser.open("wasm-relaxed", model)], model, async ([page]) => {
    const { cases } = plan(model);
    /** @type {(work: Case, calls: number) => Promise<number | undefined>} */
    const after = async (work, calls) => (await page.take({ ...work, batches: [], calls })).memoryBytes;
    await after(cases.documents, 1);
    const afterCases = await after(cases["1000-sentences"], 1);
    const alongCalls = [];
    while (alongCalls.length < 10) alongCalls.push(await after({ ...cases.sentence, texts: ["停止"] }, 10_000));
    return { fileBytes: statSync(join(work, model, "model.safetensors")).size, afterCases, alongCalls };
  });
}

/**
 * The largest difference between a wasm score and the native one, over every sentence.
 * @param {Setting} setting
 */
async function agreement({ browser, trained }) {
  const [model] = models;
  const file = trained ? "trained.safetensors" : "model.safetensors";
  if (trained) copyFileSync(trained, join(work, model, file));
  const contenders = [native(model, { threads: 1, file }), await browser.open("wasm-relaxed", model, file), await browser.open("wasm-simd128", model, file)];
  const scores = [];
  for (const contender of contenders) {
    scores.push((await run(contender, plan(model).cases.all)).scores);
    await contender.close();
  }
  const [expected, ...inWasm] = scores;
  const largest = inWasm.flatMap((got) => differences(expected, got)).reduce((a, b) => Math.max(a, b));
  return { trained: Boolean(trained), sentences: expected.length, largest };
}

/**
 * The ready-made model beside the papers' kind of model in onnxruntime-web, on the sentences of a report.
 * @param {Setting} setting
 */
function besideBertBase({ browser }) {
  const [ours, theirs, file] = [...models, "ready-made.safetensors"];
  copyFileSync(join(root, "weights/failure-reports-ja.safetensors"), join(work, ours, file));
  return withWarm([browser.open("wasm-relaxed", ours, file), browser.open("onnxruntime-web", theirs)], theirs, async ([engine, peer]) => {
    const { report } = plan(theirs).cases;
    const perSentence = async (/** @type {Contender} */ contender) => (await race([contender], report, { rounds: 3, calls: 1 }))[0].ms / report.units.length;
    return { oursMs: await perSentence(engine), peerMs: await perSentence(peer) };
  });
}

/** The GOPS of each kernel set's matrix tile alone, by the set's name. */
function peaks() {
  const bench = ["-run=^$", "-bench=Peak", "./shared/kernel"];
  const inChromium = ["-exec", `node "${join(root, "shared/kernel/wasm/exec-chromium.mjs")}"`];
  const output =
    execFileSync("go", ["test", ...bench], { cwd: root, encoding: "utf8" }) +
    execFileSync("go", ["test", ...inChromium, ...bench], { cwd: root, encoding: "utf8", env: { ...process.env, GOOS: "js", GOARCH: "wasm" } });
  return Object.fromEntries([...output.matchAll(/Peak\/(\S+?)(?:-\d+)?\s.*?([\d.]+) GOPS/g)].map(([, name, gops]) => [name, Number(gops)]));
}

/** @param {Setting} setting */
function downloads({ peers }) {
  const gzipped = (/** @type {string} */ folder, /** @type {string[]} */ ...names) =>
    names.reduce((sum, name) => sum + gzipSync(readFileSync(join(folder, name)), { level: 9 }).length, 0);
  return {
    ours: gzipped(join(root, "dist/js"), "index.js", "engine.wasm"),
    peer: gzipped(join(peers, "node_modules/onnxruntime-web/dist"), "ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"),
  };
}

/**
 * @param {Setting} setting
 * @returns {[string, () => unknown][]} by name; the longest come last
 */
export function steps(setting) {
  const python = join(setting.peers, "python/bin/python");
  /** @type {[string, () => unknown][]} */
  const list = [["download", () => downloads(setting)], ["peak", peaks]];
  for (const model of models) list.push([`${model}/first-answer/browser`, () => firstAnswer(setting, model)]);
  list.push(["text", () => textHandling(setting)], ["ready-made", () => besideBertBase(setting)]);
  for (const [name, effort] of Object.entries(efforts)) {
    for (const model of models) {
      /** @param {(Contender | Promise<Contender>)[]} contenders */
      const time = (contenders) => withWarm(contenders, model, (warm) => race(warm, plan(model).cases[name], effort));
      // transformers.js is onnxruntime-web plus a tokenizer, so it sits out the case that takes minutes.
      const kinds = inBrowser.filter((kind) => `${kind} ${model}/${name}` !== "transformers.js bert-base/1000-sentences");
      list.push([`${model}/${name}/browser`, () => time(kinds.map((kind) => setting.browser.open(kind, model)))]);
      for (const threads of [1, 2]) {
        list.push([`${model}/${name}/native-${threads}`, () => time([native(model, { threads }), native(model, { threads, python })])]);
      }
    }
  }
  list.push(["agreement", () => agreement(setting)], ["memory", () => memory(setting)]);
  return list;
}
