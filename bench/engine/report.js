// Turns the steps' results into engine.json's rows and into the manual's tables.
import { figure, median, megabytes, spread, table } from "../figures.js";
import { efforts, interfaceCalls, models, plan } from "./steps.js";

/** @import { Timing } from "./race.js" */
/** @typedef {Record<string, any>} Results by step */

/**
 * Sets each of our timings of a case against the fastest peer's.
 * @param {Results} results
 */
export function comparisons(results) {
  return Object.entries(results).flatMap(([step, /** @type {Timing[]} */ timings]) => {
    const [model, name, place] = step.split("/");
    if (!(name in efforts)) return [];
    const all = /** @type {Timing[]} */ (timings);
    const [peer] = all.filter((timing) => timing.peer).sort((a, b) => a.ms - b.ms);
    const threads = place === "native-2" ? 2 : 1;
    return all
      .filter((timing) => !timing.peer)
      .map((ours) => ({
        case: `${model}/${name}${threads > 1 ? "/2-threads" : ""}`,
        runtime: ours.name,
        ours_ms: Number(ours.ms.toFixed(3)),
        peer_ms: Number(peer.ms.toFixed(3)),
        threads,
        kernels: ours.runs,
        peer: `${peer.name} ${peer.runs}`,
        peer_batch: peer.batch,
      }));
  });
}

/** @type {Record<string, string>} */
const titles = {
  minilm: "MiniLM",
  "bert-base": "BERT-base",
  sentence: "Sentence",
  report: "Report",
  documents: "Documents",
  "1000-sentences": "1,000 sentences",
  "128-of-1000-sentences": "128 of the 1,000 sentences",
  "first-answer": "First answer",
  "wasm-relaxed": "Relaxed SIMD",
  "wasm-simd128": "SIMD128",
  "ready-made": "Ready-made",
  english: "English",
  labels: "1,000 labels",
};
/** @type {(name: string) => string} */
const title = (name) => titles[name] ?? name;
/** @type {(x: number) => string} */
const times = (x) => `${x.toFixed(2)}×`;
/** @type {(timings: Timing[]) => number} */
const fastestPeer = (timings) => Math.min(...timings.filter(({ peer }) => peer).map(({ ms }) => ms));
/** @type {(heading: string, rows: unknown[][]) => string} a table with no rows is left out */
const section = (heading, rows) => (rows.length > 1 ? `## ${heading}\n\n${table(rows)}` : "");

/**
 * @param {Results} results
 * @param {string} runtime
 * @param {number} threads
 */
function gains(results, runtime, threads) {
  const list = comparisons(results).filter((row) => row.runtime === runtime && row.threads === threads).map((row) => row.peer_ms / row.ours_ms);
  return list.length > 0 && `**${times(list.reduce((a, b) => a * b) ** (1 / list.length))}**, least ${times(Math.min(...list))}`;
}

/** @param {Results} results */
function summary(results) {
  const { download, memory, "beside-bert-base": beside } = results;
  /** @type {(step: string) => string} */
  const forEachModel = (step) =>
    models
      .filter((model) => results[`${model}/${step}`])
      .map((model) => `**${times(fastestPeer(results[`${model}/${step}`]) / results[`${model}/${step}`][0].ms)}** (${title(model)})`)
      .join(", ");
  /** @type {Timing[]} */
  const ours = Object.values(results).filter(Array.isArray).flat().filter((timing) => !timing.peer && "largest" in timing);
  const rows = [
    ["A sentence with the ready-made model, against BERT-base in onnxruntime-web", "15×",
      beside && `**${figure(median(beside.peer) / median(beside.ours))}×**: ${spread(beside.ours)} ms against ${spread(beside.peer)}`],
    ["Chromium, relaxed SIMD, one thread", "2× (geometric mean), no case under 1.5×", gains(results, "wasm-relaxed", 1)],
    ["Chromium, SIMD128 only", "1.2×, none slower", gains(results, "wasm-simd128", 1)],
    ["Native, one thread", "none slower", gains(results, "native", 1)],
    ["Native, two threads", "none slower", gains(results, "native", 2)],
    ["Native, one sentence on one thread", "aim for 2×", forEachModel("sentence/native-1")],
    ["From cached bytes to the first answer", "2× sooner", forEachModel("first-answer/browser")],
    ["Download, gzipped, without a model", "1.2 MB", download && `**${megabytes(download.ours)}**; onnxruntime-web has ${megabytes(download.peer)}`],
    ["Wasm memory", "1.5 × the file + 24 MB", memory && `**${megabytes(memory.afterCases)}** for a file of ${megabytes(memory.fileBytes)}`],
    ["Its growth from the 10,000th call to the 100,000th", "none", memory && `**${megabytes(memory.alongCalls.at(-1) - memory.alongCalls[0])}**`],
    ["Largest difference in a score between kernel sets, and between Go, HTTP and JavaScript", "0.02",
      ours.length > 0 && `**${figure(Math.max(...ours.map(({ largest }) => largest)))}**`],
  ];
  return section("Against the targets", [["", "Target", "Measured"], ...rows.filter((row) => row[2])]);
}

/** @param {Results} results */
function interfaceTable(results) {
  const calls = interfaceCalls();
  const rows = Object.entries(results).flatMap(([step, /** @type {Timing[]} */ timings]) => {
    const [kind, model, name] = step.split("/");
    if (kind !== "interfaces") return [];
    const texts = calls.find((call) => call.model === model && call.name === name)?.texts ?? [];
    const cells = ["native", "http", "wasm-relaxed"].map((way) => /** @type {Timing[]} */ (timings).find((timing) => timing.name === way));
    return [[title(model), name, [...texts.join("")].length.toLocaleString("en").replace(/^0$/, ""), ...cells.map((cell) => (cell ? spread(cell.rounds) : ""))]];
  });
  return section("Through Go, HTTP and JavaScript", [["Model", "Call", "Characters", "Go", "HTTP", "JavaScript"], ...rows]);
}

/**
 * @param {Results} results
 * @param {string} heading
 * @param {Record<string, string>} places with what each adds to a column's name
 */
function timeTable(results, heading, places) {
  const steps = models.flatMap((model) => [...Object.keys(efforts), "first-answer"].map((name) => `${model}/${name}`));
  const columns = Object.keys(places).flatMap((place) => {
    /** @type {Timing[]} */
    const timings = steps.flatMap((step) => results[`${step}/${place}`] ?? []);
    return [...new Map(timings.map(({ name, runs }) => [name, runs]))].map(([name, runs]) => ({ place, name, runs }));
  });
  const rows = steps.map((step) => [
    step.split("/").map(title).join(": "),
    ...columns.map(({ place, name }) => {
      /** @type {Timing[]} */
      const timings = results[`${step}/${place}`] ?? [];
      const timing = timings.find((timing) => timing.name === name);
      return timing ? spread(timing.rounds) + (timing.peer ? "" : ` (${times(fastestPeer(timings) / timing.ms)})`) : "–";
    }),
  ]);
  const head = columns.map(({ place, name, runs }) => (name === "native" ? `Shiwake (${runs})` : (titles[name] ?? `${name} ${runs}`)) + places[place]);
  return section(heading, [["ms", ...head], ...rows.filter((row) => row.slice(1).some((cell) => cell !== "–"))]);
}

/**
 * The rate of the dense layers' operations over whole calls on many sentences.
 * @param {Results} results
 */
function rateTable(results) {
  const rows = comparisons(results)
    .filter((row) => row.threads === 1 && row.case.endsWith("sentences") && results.peak?.[row.kernels])
    .map((row) => {
      const [model, name] = row.case.split("/");
      const { cases, operationsPerToken } = plan(model);
      const [gops, peak] = [(cases[name].ids.flat().length * operationsPerToken) / row.ours_ms / 1e6, results.peak[row.kernels]];
      return [title(model), `\`${row.kernels}\``, figure(peak), `${figure(gops)} (${Math.round((100 * gops) / peak)}%)`];
    });
  return section("Share of the kernel's peak", [["Encoder", "Kernel set", "Peak, GOPS", "Whole call"], ...rows]);
}

/** @param {Results} results */
function textTable(results) {
  const rows = Object.entries(results.handling ?? {}).map(([name, /** @type {Timing[]} */ timings]) => [
    title(name),
    ...["browser", "native-1"].map((place, i) => {
      const whole = results[`${models[0]}/${name}/${place}`]?.[0].ms;
      return figure(timings[i].ms) + (whole ? ` (${((100 * timings[i].ms) / whole).toFixed(1)}%)` : "");
    }),
  ]);
  return section("Handling text", [["ms", "Chromium", "Native"], ...rows]);
}

/**
 * The tables of docs/performance.md, under its headings.
 * @param {Results} results
 */
export const tables = (results) =>
  [
    results.machine,
    summary(results),
    interfaceTable(results),
    timeTable(results, "In Chromium", { browser: "" }),
    timeTable(results, "Native", { "native-1": ", one thread", "native-2": ", two threads" }),
    rateTable(results),
    textTable(results),
  ]
    .filter(Boolean)
    .join("\n\n");
