// Turns the steps' results into engine.json's rows and into the manual's tables.
import { efforts, models, plan } from "./steps.js";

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

/** @param {number} x */
const figure = (x) => Number(x.toPrecision(3)).toLocaleString("en");
/** @param {number} bytes */
const megabytes = (bytes) => `${figure(bytes / 1e6)} MB`;
/** @param {unknown[][]} rows */
const table = ([head, ...rows]) => [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
/** @param {Timing} timing */
const spread = ({ ms, rounds }) => (rounds.length > 1 ? ` ±${Math.round((50 * (Math.max(...rounds) - Math.min(...rounds))) / ms)}%` : "");

/**
 * @param {Results} results
 * @param {string} place
 */
function timeTable(results, place) {
  const names = [...Object.keys(efforts), "first-answer"];
  const steps = models.flatMap((model) => names.map((name) => `${model}/${name}`)).filter((step) => results[`${step}/${place}`]);
  if (steps.length === 0) return [];
  /** @type {Record<string, number[]>} */
  const gains = {};
  /** @type {string[]} */
  const head = results[`${steps[0]}/${place}`].map((/** @type {Timing} */ { name, runs }) => `${name} (${runs})`);
  const rows = steps.map((step) => {
    /** @type {Timing[]} */
    const timings = results[`${step}/${place}`];
    const peerMs = Math.min(...timings.filter(({ peer }) => peer).map(({ ms }) => ms));
    const cells = timings.map((timing) => {
      if (!timing.peer && !step.endsWith("first-answer")) (gains[timing.name] ??= []).push(peerMs / timing.ms);
      return figure(timing.ms) + spread(timing) + (timing.peer ? "" : ` (**${(peerMs / timing.ms).toFixed(2)}×**)`);
    });
    return [step, ...head.map((_, i) => cells[i] ?? "–"), timings.at(-1)?.batch ?? ""];
  });
  const means = Object.entries(gains).map(([name, list]) => {
    const mean = list.reduce((a, b) => a * b) ** (1 / list.length);
    return `${name}: geometric mean ${mean.toFixed(2)}×, least ${Math.min(...list).toFixed(2)}×`;
  });
  return [table([[`${place}, ms`, ...head, "peer's batch"], ...rows]), means.join("\n")];
}

/**
 * The rate of the dense layers' operations over whole calls.
 * @param {Results} results
 */
function rateTable(results) {
  const rows = comparisons(results)
    .filter((row) => row.threads === 1 && row.case.endsWith("/1000-sentences"))
    .map((row) => {
      const { cases, operationsPerToken } = plan(row.case.split("/")[0]);
      const gops = (cases["1000-sentences"].ids.flat().length * operationsPerToken) / row.ours_ms / 1e6;
      const peak = results.peak[row.kernels];
      return [row.case, row.kernels, figure(gops), ...(peak ? [figure(peak), `${Math.round((100 * gops) / peak)}%`] : ["–", "–"])];
    });
  return table([["case", "kernels", "whole call, GOPS", "tile alone, GOPS", "share"], ...rows]);
}

/** @param {Results} results */
function textTable(results) {
  const rows = Object.entries(results.text).map(([name, /** @type {Timing[]} */ timings]) => [
    name,
    ...["browser", "native-1"].map((place, i) => {
      const whole = results[`${models[0]}/${name}/${place}`]?.[0].ms;
      return figure(timings[i].ms) + (whole ? ` (${((100 * timings[i].ms) / whole).toFixed(1)}%)` : "");
    }),
  ]);
  return table([["all but the encoder, ms", "wasm-relaxed", "native"], ...rows]);
}

/** @param {Results} results */
export function tables(results) {
  const { machine, peak, download, text, memory, agreement, "ready-made": readyMade } = results;
  return [
    machine,
    ...["browser", "native-1", "native-2"].flatMap((place) => timeTable(results, place)),
    peak && rateTable(results),
    text && textTable(results),
    readyMade &&
      `A sentence with the ready-made model: ${figure(readyMade.oursMs)} ms; with BERT-base in onnxruntime-web: ` +
        `${figure(readyMade.peerMs)} ms (${figure(readyMade.peerMs / readyMade.oursMs)}×)`,
    download && `Download, gzipped: ${megabytes(download.ours)}; onnxruntime-web: ${megabytes(download.peer)}`,
    memory &&
      `Wasm memory for a file of ${megabytes(memory.fileBytes)}: ${megabytes(memory.afterCases)} after the cases; ` +
        `then, every 10,000 calls: ${memory.alongCalls.map(megabytes).join(", ")}`,
    agreement &&
      `Largest difference between wasm and native scores over ${agreement.sentences} sentences, ` +
        `${agreement.trained ? "trained model" : "random head"}: ${agreement.largest}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
