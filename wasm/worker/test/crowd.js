// Many clients at once, some of them careless; and the largest requests that the limits allow.
import { setTimeout as sleep } from "node:timers/promises";
import { classifyNatively } from "./servers.js";

/** @import { Answer, Result } from "shiwake" */
/** @import { Call, Client } from "./client.js" */

/** Scores may differ by this much between runtimes. */
export const tolerance = 0.02;

/**
 * The largest gap between two results' scores; infinite if they are not for the same text.
 * @param {Result} got
 * @param {Result} want
 */
export function difference(got, want) {
  const stretches = (/** @type {Result} */ result) => JSON.stringify(result.sentences?.map(({ text, start, end }) => [text, start, end]));
  if (stretches(got) !== stretches(want)) return Infinity;
  /** @type {(result: Result) => Answer[]} */
  const answers = (result) => [result, ...(result.sentences ?? [])];
  const gaps = answers(want).flatMap((wanted, i) => {
    const { scores, labels } = answers(got)[i];
    const own = Object.keys({ ...scores, ...wanted.scores }).map((label) => Math.abs(scores[label] - wanted.scores[label]));
    // A label may differ only where a score does.
    return own.every((gap) => gap === 0) && String(labels) !== String(wanted.labels) ? [Infinity] : own;
  });
  return gaps.some(Number.isNaN) ? Infinity : Math.max(0, ...gaps);
}

const clients = 64;
const phrases = ["が停止した。", "を交換した。", "の摩耗による。", "は異常なし。", "を点検する。"];

/** @type {(call: Call, status: number) => (server: Client) => Promise<[number, number]>} */
const refused = (call, status) => async (server) => [(await server.send(call)).status, status];

/** @type {(share: number) => (server: Client, text: string) => Promise<undefined>} */
const abandoned = (share) => async (server, text) => {
  const body = Buffer.from(JSON.stringify({ text }));
  const { outgoing, reply } = server.open({ method: "POST", headers: { "content-length": String(body.length) } });
  reply.catch(() => {});
  await new Promise((sent) => outgoing.write(body.subarray(0, share * body.length), sent));
  await sleep(1);
  outgoing.destroy();
};

/** Each gives the status that it got and the one that was due, unless it did not stay for an answer. */
const careless = [
  refused({ body: '{"text": "停止' }, 400),
  abandoned(0.5),
  refused({ body: { texts: [1] } }, 400),
  refused({ body: Buffer.from([0x92, 0xe2, 0xff]) }, 400),
  abandoned(1),
  refused({ body: { texts: Array(1001).fill("") } }, 413),
  refused({ body: { text: "停止" }, headers: { authorization: "Bearer guess" } }, 401),
];

/**
 * Sends `requests` from 64 clients, a tenth of them malformed or abandoned. No two clients send the same text.
 * @param {Client} server which must have a key
 * @param {string} model
 * @param {number} requests
 */
export async function crowd(server, model, requests) {
  const texts = Array.from({ length: clients * phrases.length }, (_, i) => `${Math.floor(i / phrases.length)}号機${phrases[i % phrases.length]}`);
  const expected = classifyNatively(model, texts);
  const counts = { right: 0, refused: 0, abandoned: 0, wrong: 0, misdelivered: 0, serverErrors: 0 };

  /** @type {(n: number, own: number) => Promise<keyof typeof counts>} */
  async function one(n, own) {
    if (n % 10 === 9) {
      const [status, due] = (await careless[n % careless.length](server, texts[own])) ?? [];
      return !status ? "abandoned" : status === due ? "refused" : status >= 500 ? "serverErrors" : "wrong";
    }
    const { status, json } = await server.send(n % 2 ? { body: { text: texts[own] } } : { body: texts[own], headers: { "content-type": "text/plain" } });
    if (status !== 200) return status >= 500 ? "serverErrors" : "wrong";
    if (json.results[0].sentences?.[0].text !== expected[own].sentences?.[0].text) return "misdelivered";
    return json.results.length === 1 && difference(json.results[0], expected[own]) <= tolerance ? "right" : "wrong";
  }

  let next = 0;
  const began = performance.now();
  await Promise.all(
    Array.from({ length: clients }, async (_, client) => {
      for (let turn = 0; next < requests; turn++) {
        const outcome = await one(next++, client * phrases.length + (turn % phrases.length));
        counts[outcome]++;
      }
    }),
  );
  return { counts, perSecond: (1000 * requests) / (performance.now() - began) };
}

/**
 * One request at each limit, by name.
 * @param {Client} server
 * @param {string} prose repeated to fill them
 * @returns {Promise<Record<string, Call>>}
 */
export async function largestRequests(server, prose) {
  const { limits, labels } = (await server.send({ path: "/v1/model" })).json;
  const filled = new TextDecoder().decode(Buffer.alloc(limits.bodyBytes, prose), { stream: true }); // stream drops a cut character
  const body = filled + " ".repeat(limits.bodyBytes - Buffer.byteLength(filled));
  const perText = limits.sentences / limits.texts;
  const texts = Math.min(limits.texts, Math.floor(limits.scores / labels.length / (1 + perText)));
  const headers = { connection: "close" }; // workerd drops a kept connection that it last heard from before a long request
  return {
    "a full body, read as one unit": { path: "/v1/classify?noSplit=true", body, headers: { ...headers, "content-type": "text/plain" } },
    "the most texts, sentences and scores": { headers, body: { texts: Array(texts).fill("給水ポンプの軸受を全て交換した。".repeat(perText)), threshold: 0 } },
    "the longest explanation": { path: "/v1/explain", headers, body: { text: [...filled].slice(0, limits.explainedCharacters).join("") } },
  };
}
