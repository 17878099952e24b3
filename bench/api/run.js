// Measures the exported worker in local workerd, and trainer serve. docs/api.md explains the figures.
import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { crowd, difference, largestRequests, tolerance } from "../../wasm/worker/test/crowd.js";
import { classifyNatively, exportWorker, root, startServe, startWorker } from "../../wasm/worker/test/servers.js";
import { ask, elapsedMs, scriptBytes, spread, spreads, startBaseline, workerdMs, workerdUsedMs } from "./measure.js";

/** @import { Client } from "../../wasm/worker/test/client.js" */

const { values, positionals } = parseArgs({ allowPositionals: true, options: { model: { type: "string" }, small: { type: "string" }, rows: { type: "string" } } });
const { model = "", small = "", rows = "" } = values;
/** @type {string[]} */
const texts = readFileSync(rows, "utf8").trim().split("\n").map((row) => JSON.parse(row).text);
const key = "benchmark";
const project = exportWorker(model);
const rounds = 5;
const requests = 10_000;

/** @type {(count: number, length: number) => string[]} `count` runs of consecutive rows, spaced evenly through the file */
const sample = (count, length) =>
  Array.from({ length: count }, (_, i) => texts.slice(Math.floor((i * (texts.length - length)) / count)).slice(0, length).join("\n"));
const sentences = sample(60, 1);
const reports = sample(12, 7);
const characters = (/** @type {string[]} */ some) => Math.round([...some.join("")].length / some.length);
const megabytes = (/** @type {number} */ bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** @type {(server: Client, some: string[]) => Promise<void>} */
async function sendEach(server, some) {
  for (const text of some) await ask(server, { body: { text } });
}

/** @param {string} folder an exported project */
async function reportCPU(folder) {
  const worker = await startWorker(folder, { key });
  for (let round = 0; round < rounds; round++) await sendEach(worker, reports); // until the compiler has settled
  const times = [];
  for (let round = 0; round < rounds; round++) times.push((await workerdMs(() => sendEach(worker, reports))) / reports.length);
  await worker.close();
  return spread(times);
}

/** @type {(name: string, outcome: Awaited<ReturnType<typeof crowd>>) => void} */
function printCrowd(name, { counts, perSecond }) {
  console.log(`${name}, 64 clients, ${requests} requests: ${JSON.stringify(counts)}, ${perSecond.toFixed(0)} a second`);
  if (counts.wrong + counts.misdelivered + counts.serverErrors > 0) process.exitCode = 1;
}

/** @type {Record<string, () => Promise<void>>} */
const steps = {
  async results() {
    const wanted = classifyNatively(model, texts, "--all-scores");
    const worker = await startWorker(project, { key });
    const got = [];
    for (let i = 0; i < texts.length; i += 100) got.push(...(await ask(worker, { body: { texts: texts.slice(i, i + 100), allScores: true } })).results);
    await worker.close();
    const largest = Math.max(...got.map((result, i) => difference(result, wanted[i])));
    console.log(`Largest difference from trainer classify on ${got.length} rows: ${largest}`);
    if (largest > tolerance) process.exitCode = 1;
  },

  async latency() {
    const [worker, baseline] = [await startWorker(project, { key }), await startBaseline(model)];
    await ask(baseline, { path: "/load", body: readFileSync(model) });
    const contenders = {
      worker: () => sendEach(worker, sentences),
      echo: () => sendEach(baseline, sentences),
      engine: () => ask(baseline, { path: "/engine", body: sentences }),
    };
    /** @type {Record<string, number[]>} */
    const times = { worker: [], echo: [], engine: [], allowed: [] };
    for (let round = -3; round < rounds; round++) {
      for (const [name, run] of Object.entries(contenders)) {
        const ms = (await elapsedMs(run)) / sentences.length;
        if (round >= 0) times[name].push(ms);
      }
    }
    times.allowed = times.echo.map((echo, i) => echo + 2 * times.engine[i]);
    console.log(`One sentence of ${characters(sentences)} characters, ms: ${spreads(times)}`);
    console.log(`An echo's CPU, ms: ${((await workerdMs(contenders.echo)) / sentences.length).toFixed(1)}`);
    await Promise.all([worker.close(), baseline.close()]);
  },

  async report() {
    console.log(`Seven sentences, ${characters(reports)} characters, ms of CPU: ${await reportCPU(project)}`);
  },

  async small() {
    console.log(`The same with ${small} (${megabytes(statSync(small).size)}): ${await reportCPU(exportWorker(small))}`);
  },

  async cold() {
    /** @type {Record<string, number[]>} */
    const times = { total: [], script: [], first: [], "CPU of first": [] };
    for (let round = 0; round < rounds; round++) {
      const empty = await startWorker(project, { entry: join(import.meta.dirname, "empty.js"), alone: true });
      const runtimeMs = workerdUsedMs();
      await empty.close();
      const worker = await startWorker(project, { key });
      times.script.push(workerdUsedMs() - runtimeMs);
      times["CPU of first"].push(await workerdMs(async () => times.first.push(await elapsedMs(() => sendEach(worker, [sentences[round]])))));
      times.total.push(times.script[round] + times.first[round]);
      await worker.close();
    }
    console.log(`Cold start, ms: ${spreads(times)}`);
  },

  async crowd() {
    const worker = await startWorker(project, { key, entry: join(root, "wasm/worker/test/probe.js"), inspect: true });
    printCrowd("Worker", await crowd(worker, model, requests));
    for (const [name, call] of Object.entries(await largestRequests(worker, texts.join("\n")))) {
      console.log(`Largest request, ${name}: ${((await workerdMs(() => ask(worker, call))) / 1000).toFixed(1)} s of CPU`);
      await sleep(500); // workerd's clock stood still meanwhile, and would time out a connection made at once
    }
    const [{ engines, memoryBytes }, script] = [await ask(worker, { path: "/probe" }), await scriptBytes(worker)];
    console.log(`Memory then: ${megabytes(memoryBytes + script.used)}, of which WebAssembly ${megabytes(memoryBytes)}; empty heap ${megabytes(script.spare)}; engines started: ${engines}`);
    await worker.close();
  },

  async serve() {
    const server = await startServe(model, { key });
    printCrowd("trainer serve", await crowd(server, model, requests));
    await server.close();
  },
};

const unknown = positionals.find((name) => !(name in steps));
if (unknown) throw new Error(`there is no step ${unknown}; the steps are ${Object.keys(steps).join(", ")}`);
console.log(`${model} (${megabytes(statSync(model).size)}) and ${rows}, on ${cpus()[0].model}. Median (range) of ${rounds} rounds.`);
for (const name of positionals.length ? positionals : Object.keys(steps)) await steps[name]();
