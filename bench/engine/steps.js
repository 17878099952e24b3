// What the benchmark measures. Any step can be run alone.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../../wasm/test/chromium.js";
import { median } from "../figures.js";
import { native, overHTTP, work } from "./contenders.js";
import { race, run, sampleOf } from "./race.js";

/** @import { Browser, Case, Contender } from "./contenders.js" */
/** @typedef {{browser: Browser, peers: string, full?: boolean}} Setting */
/** @typedef {[name: string, step: () => unknown]} Step */

export const models = ["minilm", "bert-base"];
const inBrowser = /** @type {const} */ (["wasm-relaxed", "wasm-simd128", "onnxruntime-web", "transformers.js"]);

/** Rounds in turn, and calls in each. A thousand sentences take long enough to even out noise in one call. */
export const efforts = {
  sentence: { rounds: 5, calls: 10 },
  report: { rounds: 3, calls: 1 },
  documents: { rounds: 3, calls: 1 },
  "1000-sentences": { rounds: 1, calls: 1 },
  "128-of-1000-sentences": { rounds: 1, calls: 1 },
};

/** @param {string} folder */
const readPlan = (folder) => JSON.parse(readFileSync(join(work, folder, "plan.json"), "utf8"));

/** @type {(model: string) => {cases: Record<string, Case>, operationsPerToken: number}} */
export function plan(model) {
  const { cases, operationsPerToken } = readPlan(model);
  return { cases: { ...cases, "128-of-1000-sentences": sampleOf(cases["1000-sentences"], 8) }, operationsPerToken };
}

/** @type {{key: string, contenders: Contender[]} | undefined} */
let running;

export async function stopContenders() {
  await Promise.all(running?.contenders.map((contender) => contender.close()) ?? []);
  running = undefined;
}

/**
 * Gives contenders whose code is fully optimised. Consecutive steps with one key share them.
 * @param {string} key
 * @param {() => (Contender | Promise<Contender>)[]} start
 * @param {Case} exercise
 */
async function warm(key, start, exercise) {
  if (running?.key === key) return running.contenders;
  await stopContenders();
  running = { key, contenders: await Promise.all(start()) };
  for (const contender of running.contenders) {
    for (const end = Date.now() + 800; Date.now() < end; ) await run(contender, exercise, { calls: 3 });
  }
  return running.contenders;
}

/**
 * From bytes in memory to the first answer, each time in a new page.
 * @param {Setting} setting
 * @param {readonly (typeof inBrowser)[number][]} kinds
 * @param {Case} sentence
 * @param {[folder: string, file?: string]} model
 */
async function firstAnswer({ browser }, kinds, sentence, ...model) {
  const timings = kinds.map((name) => ({ name, peer: false, runs: "", rounds: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < 3; round++) {
    for (const timing of timings) {
      const page = await browser.open(timing.name, ...model);
      const { runs, loadMs, ms } = await page.take({ ...sentence, batches: [[0]], calls: 1 });
      Object.assign(timing, { runs, peer: page.peer }).rounds.push(loadMs + ms[0]);
      await page.close();
    }
  }
  return timings.map((timing) => ({ ...timing, ms: median(timing.rounds) }));
}

/**
 * Each case against the peers. BERT-base takes ten minutes on a thousand sentences, so it usually gets a sample.
 * @param {Setting} setting
 * @param {string} model
 * @returns {Step[]}
 */
function races(setting, model) {
  const { cases } = plan(model);
  const [large, python] = [model === "bert-base", join(setting.peers, "python/bin/python")];
  const names = /** @type {(keyof typeof efforts)[]} */ (["sentence", "report", "documents", large && !setting.full ? "128-of-1000-sentences" : "1000-sentences"]);
  const places = {
    browser: () => inBrowser.map((kind) => setting.browser.open(kind, model)),
    "native-1": () => [native(model, { threads: 1 }), native(model, { threads: 1, python })],
    "native-2": () => [native(model, { threads: 2 }), native(model, { threads: 2, python })],
  };
  return Object.entries(places).flatMap(([place, start]) =>
    names.map((name) => /** @type {Step} */ ([`${model}/${name}/${place}`, async () => {
      const contenders = await warm(`${model}/${place}`, start, cases.sentence);
      // transformers.js is onnxruntime-web plus a tokenizer, so it sits out the longest case.
      const sitsOut = large && name.endsWith("sentences") ? "transformers.js" : "";
      return race(contenders.filter((contender) => contender.name !== sitsOut), cases[name], efforts[name]);
    }])),
  );
}

/** @type {() => (Case & {name: string, model: string})[]} */
export const interfaceCalls = () => readPlan("interfaces").calls.map((/** @type {Case} */ call) => ({ ...call, units: [], ids: [] }));

/**
 * The same calls through Go, JavaScript and HTTP.
 * @param {Setting} setting
 * @returns {Step[]}
 */
function interfaces(setting) {
  const calls = interfaceCalls();
  return [...new Set(calls.map(({ model }) => model))].flatMap((model) => {
    const [own, folder, file] = [calls.filter((call) => call.model === model), "interfaces", `${model}.safetensors`];
    const start = () => [native(folder, { threads: 2, file }), overHTTP(folder, file), setting.browser.open("wasm-relaxed", folder, file)];
    const effort = (/** @type {Case} */ call) => (call === own[0] ? { rounds: 3, calls: 10 } : { rounds: 2, calls: 1 });
    return /** @type {Step[]} */ ([
      [`interfaces/${model}/first answer`, () => firstAnswer(setting, ["wasm-relaxed"], own[0], folder, file)],
      ...own.map((call) => [`interfaces/${model}/${call.name}`, async () => race(await warm(model, start, own[0]), call, effort(call))]),
    ]);
  });
}

/**
 * The ready-made model beside the papers' kind of model in onnxruntime-web, on the sentences of a report.
 * @param {Setting} setting
 */
async function besideBertBase({ browser }) {
  const { sentence, report } = plan("bert-base").cases;
  const start = () => [browser.open("wasm-relaxed", "interfaces", "ready-made.safetensors"), browser.open("onnxruntime-web", "bert-base")];
  const perSentence = [];
  for (const contender of await warm("beside-bert-base", start, sentence)) {
    const [{ rounds }] = await race([contender], report, efforts.report);
    perSentence.push(rounds.map((ms) => ms / report.units.length));
  }
  return { ours: perSentence[0], peer: perSentence[1] };
}

/**
 * Times a model with no encoder to speak of, on each case and on ever longer texts.
 * @param {Setting} setting
 */
async function textHandling({ browser }) {
  const [model, file] = [models[0], "text-only.safetensors"];
  const { cases } = readPlan(model);
  const contenders = await warm("text", () => [browser.open("wasm-relaxed", model, file), native(model, { threads: 1, file })], cases.sentence);
  const prose = cases["1000-sentences"].texts.join("\n") + "\n";
  /** @type {Record<string, unknown>} */
  const figures = {};
  for (const name of Object.keys(efforts).filter((name) => name in cases)) figures[name] = await race(contenders, cases[name], { rounds: 3, calls: 5 });
  for (const megabytes of [0.1, 1, 10]) {
    const text = Buffer.alloc(megabytes * 1e6, prose).toString();
    figures[`One text of ${megabytes} MB`] = await race(contenders, { texts: [text], noSplit: false, units: [], ids: [] }, { rounds: 1, calls: 1 });
  }
  return figures;
}

/**
 * Wasm memory after the largest cases. Then along 100,000 calls, on the narrow model: a leak needs no wide layers to show.
 * @param {Setting} setting
 */
async function memory({ browser }) {
  const [model] = models;
  const { cases } = plan(model);
  /** @type {(file: string, turns: [Case, number][]) => Promise<(number | undefined)[]>} */
  const afterEach = async (file, turns) => {
    const page = await browser.open("wasm-relaxed", model, file);
    const sizes = [];
    for (const [work, calls] of turns) sizes.push((await page.take({ ...work, batches: [], calls })).memoryBytes);
    await page.close();
    return sizes;
  };
  const [, afterCases] = await afterEach("model.safetensors", [[cases.documents, 1], [cases["1000-sentences"], 1]]);
  const alongCalls = await afterEach("text-only.safetensors", Array(10).fill([{ ...cases.sentence, texts: ["停止"] }, 10_000]));
  return { fileBytes: statSync(join(work, model, "model.safetensors")).size, afterCases, alongCalls };
}

/** The GOPS of each kernel set's matrix tile alone, by the set's name. */
function peaks() {
  const bench = ["-test.run=^$", "-test.bench=Peak"];
  const output =
    execFileSync(join(work, "kernel.test"), bench, { encoding: "utf8" }) +
    execFileSync("node", [join(root, "shared/kernel/wasm/exec-chromium.mjs"), join(work, "kernel.test.wasm"), ...bench], { encoding: "utf8" });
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
 * @returns {Step[]} the longest last
 */
export const steps = (setting) => [
  ["download", () => downloads(setting)],
  ["peak", peaks],
  ["beside-bert-base", () => besideBertBase(setting)],
  ...interfaces(setting),
  ["handling", () => textHandling(setting)],
  ["memory", () => memory(setting)],
  ...models.flatMap((model) => [
    /** @type {Step} */ ([`${model}/first-answer/browser`, () => firstAnswer(setting, inBrowser, plan(model).cases.sentence, model)]),
    ...races(setting, model),
  ]),
];
