// Times contenders in turn on one case.
import { setTimeout as pause } from "node:timers/promises";
import { median } from "../figures.js";

/** @import { Answer, Case, Contender } from "./contenders.js" */

/** @typedef {{name: string, peer: boolean, runs: string, batch?: number, ms: number, rounds: number[], difference: number, largest: number}} Timing */

/**
 * @param {number[][]} a
 * @param {number[][]} b
 */
function differences(a, b) {
  if (a.length !== b.length) throw new Error(`${a.length} units were answered, and then ${b.length}`);
  return a.flatMap((row, i) => row.map((score, j) => Math.abs(score - b[i][j])));
}

/**
 * Runs a case, with the units of like length together so that a peer pads as little as it can.
 * @param {Contender} contender
 * @param {Case} work
 * @param {{batch?: number, calls?: number, units?: number[]}} [options]
 * @returns {Promise<Answer>} with the scores in the case's order
 */
export async function run(contender, work, { batch = 1, calls = 1, units = byLength(work) } = {}) {
  const batches = [];
  for (let i = 0; i < units.length; i += batch) batches.push(units.slice(i, i + batch));
  await pause(20); // lets the last contender's threads stop spinning
  const answer = await contender.take({ ...work, batches, calls });
  if (!contender.peer) return answer;
  const scores = new Map(units.map((unit, i) => [unit, answer.scores[i]]));
  return { ...answer, scores: [...scores].sort(([a], [b]) => a - b).map(([, row]) => row) };
}

/** @param {Case} work */
const byLength = ({ ids }) => [...ids.keys()].sort((a, b) => ids[a].length - ids[b].length);

const batchSizes = [1, 4, 16];

/**
 * One in every `step` of a case's units. They are taken as whole batches of like length, so a peer
 * pads no more than it does in the full case.
 * @param {Case} work in which each text is a unit
 * @param {number} step
 * @returns {Case}
 */
export function sampleOf(work, step) {
  const kept = byLength(work).filter((_, i) => Math.floor(i / Math.max(...batchSizes)) % step === (step - 1) >> 1).sort((a, b) => a - b);
  return { ...work, texts: kept.map((i) => work.texts[i]), units: kept.map((i) => work.units[i]), ids: kept.map((i) => work.ids[i]) };
}

/**
 * Finds a peer's fastest batch size on the units of middling length. Each size gets two tries,
 * unless one takes long enough to even out noise.
 * @param {Contender} peer
 * @param {Case} work
 */
async function bestBatch(peer, work) {
  const all = byLength(work);
  const count = Math.min(all.length, Math.max(...batchSizes));
  const units = all.slice((all.length - count) >> 1).slice(0, count);
  const sizes = [...new Set(batchSizes.map((size) => Math.min(size, count)))];
  let best = { batch: 1, ms: Infinity };
  for (let tries = 0; sizes.length > 1 && tries < (best.ms > 500 ? 1 : 2); tries++) {
    for (const batch of sizes) {
      const [ms] = (await run(peer, work, { batch, units })).ms;
      if (ms < best.ms) best = { batch, ms };
    }
  }
  return best.batch;
}

/** Two int8 runtimes round differently, but the same model gives much the same scores. */
const sameModel = 0.05;

/**
 * @param {Contender[]} contenders ours first; every peer takes the batch size that suits the first
 * @param {Case} work
 * @param {{rounds: number, calls: number}} effort
 * @returns {Promise<Timing[]>}
 */
export async function race(contenders, work, { rounds, calls }) {
  const peer = contenders.find((contender) => contender.peer);
  const batch = peer && (await bestBatch(peer, work));
  /** @type {Answer[][]} */
  const answers = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, contender] of contenders.entries()) answers[i].push(await run(contender, work, { batch, calls }));
  }
  return contenders.map(({ name, peer }, i) => {
    const [{ runs, scores }] = answers[i];
    const gaps = differences(answers[0][0].scores, scores);
    const [difference, largest] = [median(gaps), gaps.reduce((a, b) => Math.max(a, b))];
    if (!(difference <= sameModel)) throw new Error(`${name}'s scores differ from ${contenders[0].name}'s by ${difference}`);
    const times = answers[i].map(({ ms }) => median(ms));
    return { name, peer, runs, batch: peer ? batch : undefined, ms: median(times), rounds: times, difference, largest };
  });
}
