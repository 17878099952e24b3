// Measures the exported worker in local workerd, and trainer serve. docs/performance.md explains the figures.
import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { crowd, difference, largestRequests, tolerance } from "../../wasm/worker/test/crowd.js";
import { classifyNatively, exportWorker, root, startServe, startWorker } from "../../wasm/worker/test/servers.js";
import { figure, median, megabytes, spread, table } from "../figures.js";
import { elapsedMs, scriptBytes, startBaseline, workerdMs, workerdUsedMs } from "./measure.js";

/** @import { Client } from "../../wasm/worker/test/client.js" */

const { values, positionals } = parseArgs({ allowPositionals: true, options: { model: { type: "string" }, small: { type: "string" }, rows: { type: "string" } } });
const { model = "", small = "", rows = "" } = values;
/** @type {string[]} */
const texts = readFileSync(rows, "utf8").trim().split("\n").map((row) => JSON.parse(row).text);
const key = "benchmark";
const project = exportWorker(model);
const rounds = 5;
const warmingRounds = 2; // until the compiler has settled
const requests = 10_000;

/** @type {(count: number, length: number) => string[]} `count` runs of consecutive rows, spaced evenly through the file */
const sample = (count, length) =>
  Array.from({ length: count }, (_, i) => texts.slice(Math.floor((i * (texts.length - length)) / count)).slice(0, length).join("\n"));
const sentences = sample(40, 1);
const reports = sample(12, 7);
const characters = (/** @type {string[]} */ some) => Math.round([...some.join("")].length / some.length);

/** @type {(server: Client, some: string[]) => Promise<void>} */
async function sendEach(server, some) {
  for (const text of some) await server.ask({ body: { text } });
}

/** @param {string} folder an exported project */
async function reportCPU(folder) {
  const worker = await startWorker(folder, { key });
  for (let round = 0; round < warmingRounds; round++) await sendEach(worker, reports);
  const times = [];
  for (let round = 0; round < rounds; round++) times.push((await workerdMs(() => sendEach(worker, reports))) / reports.length);
  await worker.close();
  return spread(times);
}

/** @param {Awaited<ReturnType<typeof crowd>>} outcome */
function describeCrowd({ counts: { wrong, misdelivered, serverErrors }, perSecond }) {
  if (wrong + misdelivered + serverErrors > 0) process.exitCode = 1;
  return `${wrong} wrong, ${misdelivered} misdelivered, ${serverErrors} with 5xx; ${figure(perSecond)} a second`;
}

/** @type {Record<string, () => Promise<string[][]>>} each gives rows of the table */
const steps = {
  async results() {
    const wanted = classifyNatively(model, texts, "--all-scores");
    const worker = await startWorker(project, { key });
    const got = [];
    for (let i = 0; i < texts.length; i += 100) got.push(...(await worker.ask({ body: { texts: texts.slice(i, i + 100), allScores: true } })).results);
    await worker.close();
    const largest = Math.max(...got.map((result, i) => difference(result, wanted[i])));
    if (largest > tolerance) process.exitCode = 1;
    return [[`Largest difference from the scores of \`trainer classify\`, ${got.length.toLocaleString("en")} rows`, figure(largest), String(tolerance)]];
  },

  async latency() {
    const [worker, baseline] = [await startWorker(project, { key }), await startBaseline(model)];
    await baseline.ask({ path: "/load", body: readFileSync(model) });
    const contenders = {
      worker: () => sendEach(worker, sentences),
      echo: () => sendEach(baseline, sentences),
      engine: () => baseline.ask({ path: "/engine", body: sentences }),
    };
    /** @type {Record<string, number[]>} */
    const times = { worker: [], echo: [], engine: [] };
    for (let round = -warmingRounds; round < rounds; round++) {
      for (const [name, run] of Object.entries(contenders)) {
        const ms = (await elapsedMs(run)) / sentences.length;
        if (round >= 0) times[name].push(ms);
      }
    }
    await Promise.all([worker.close(), baseline.close()]);
    const [echo, engine] = [median(times.echo), median(times.engine)];
    return [[
      `One sentence of ${characters(sentences)} characters, warm, through HTTP, in ms`,
      `${spread(times.worker)}; an echo takes ${figure(echo)} and the engine alone ${figure(engine)}`,
      `The echo plus twice the engine, ${figure(echo + 2 * engine)}`,
    ]];
  },

  report: async () => [[`A report of seven sentences, ${characters(reports)} characters, in ms of CPU`, await reportCPU(project), "20"]],

  small: async () => [[`The same with the model without layers, of ${megabytes(statSync(small).size)}`, await reportCPU(exportWorker(small)), "10, for the free plan"]],

  async cold() {
    /** @type {Record<string, number[]>} */
    const times = { total: [], script: [], first: [] };
    for (let round = 0; round < rounds; round++) {
      const empty = await startWorker(project, { entry: join(import.meta.dirname, "empty.js"), alone: true });
      const runtimeMs = workerdUsedMs();
      await empty.close();
      const worker = await startWorker(project, { key });
      times.script.push(workerdUsedMs() - runtimeMs);
      times.first.push(await elapsedMs(() => sendEach(worker, [sentences[round]])));
      times.total.push(times.script[round] + times.first[round]);
      await worker.close();
    }
    return [["Cold start to the first answer, in ms", `${spread(times.total)}: ${figure(median(times.script))} to load the script, ${figure(median(times.first))} for the request`, "500"]];
  },

  async crowd() {
    const worker = await startWorker(project, { key, entry: join(root, "wasm/worker/test/probe.js"), inspect: true });
    const found = [["64 clients, 10,000 short requests, a tenth malformed or abandoned", describeCrowd(await crowd(worker, model, requests)), "No fault"]];
    for (const [name, call] of Object.entries(await largestRequests(worker, texts.join("\n")))) {
      found.push([`At the limits: ${name}`, `${figure((await workerdMs(() => worker.ask(call))) / 1000)} s of CPU`, ""]);
      await sleep(500); // workerd's clock stood still meanwhile, and would time out a connection made at once
    }
    const [{ engines, memoryBytes }, script] = [await worker.ask({ path: "/probe" }), await scriptBytes(worker)];
    await worker.close();
    if (engines !== 1) throw new Error(`the worker started ${engines} engines`);
    const memory = `${megabytes(memoryBytes + script.used)}, of which ${megabytes(memoryBytes)} is WebAssembly; ${megabytes(script.spare)} of empty heap is left out`;
    return [...found, ["Memory after the 10,000 and those three", memory, "96 MB"]];
  },

  async serve() {
    const server = await startServe(model, { key });
    const outcome = await crowd(server, model, requests);
    await server.close();
    return [["The same 64 clients against `trainer serve`", describeCrowd(outcome), "No fault"]];
  },
};

const unknown = positionals.find((name) => !(name in steps));
if (unknown) throw new Error(`there is no step ${unknown}; the steps are ${Object.keys(steps).join(", ")}`);
const figures = [["", "Measured", "Target"]];
for (const name of positionals.length ? positionals : Object.keys(steps)) {
  console.error(`${name}: done in ${Math.round((await elapsedMs(async () => figures.push(...(await steps[name]())))) / 1000)} s`);
}
console.log(`${model} (${megabytes(statSync(model).size)}) and ${rows}, on ${cpus()[0].model}\n\n${table(figures)}`);
