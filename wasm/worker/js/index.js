// The worker's entry: keeps one engine for the isolate, and gives it one whole request at a time.
import settings from "./settings.js";
import { loadEngine } from "./engine.js";

/** @import { Engine, Env } from "./engine.js" */

/** How often a request looks whether another has finished loading the engine. */
const pollMs = 5;
/** A load that shows no progress for this long is taken to have died with its request. */
const leaseMs = 10_000;

/** @type {Engine | undefined} */
let idle;
let loadingUntil = 0;

export default {
  /**
   * @param {Request} request
   * @param {Env} env
   * @param {{waitUntil(work: Promise<unknown>): void}} context
   */
  async fetch(request, env, context) {
    const body = await readBody(request).catch(() => null);
    // A timer makes workerd poll its sockets. Otherwise quick clients can keep it so busy that it drops the others.
    await sleep(0);
    try {
      // Not one shared promise: if the platform ended the request that made it, it would never settle.
      while (!idle) {
        if (Date.now() < loadingUntil) {
          await sleep(pollMs);
        } else {
          const loading = load(env);
          context.waitUntil(loading.catch(() => {})); // others wait for it, even if this client leaves
          await loading;
        }
      }
      // An engine that throws, or is stopped at the CPU limit, is not put back.
      const engine = idle;
      idle = undefined;
      const response = engine(request, body, env);
      idle = engine;
      return response;
    } catch (error) {
      return failure(request, error);
    }
  },
};

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {Env} env */
async function load(env) {
  const renew = () => (loadingUntil = Date.now() + leaseMs);
  renew();
  try {
    idle = await loadEngine(env, renew);
  } finally {
    loadingUntil = 0;
  }
}

/**
 * Reads no more than the engine needs in order to answer, or to refuse the body as too large.
 * @param {Request} request
 */
async function readBody({ body, headers }) {
  /** @type {Uint8Array[]} */
  const pieces = [];
  if (!body || Number(headers.get("content-length")) > settings.maxBodyBytes) return pieces;
  const reader = body.getReader();
  for (let size = 0; size <= settings.maxBodyBytes; ) {
    const { done, value } = await reader.read();
    if (done) break;
    pieces.push(value);
    size += value.length;
  }
  return pieces;
}

/**
 * The cause goes to the owner's log alone, since the client's key has not been checked.
 * @param {Request} request
 * @param {unknown} error
 */
function failure(request, error) {
  console.error(`The engine failed: ${error}`);
  const headers = new Headers({ "content-type": "application/json; charset=utf-8", "cache-control": "no-store", vary: "Origin" });
  const origin = request.headers.get("origin");
  if (origin && settings.origins.some((allowed) => allowed === origin || allowed === "*")) headers.set("access-control-allow-origin", origin);
  const message = "the engine stopped or could not load the model, and the worker's log says why; send the request again";
  return new Response(JSON.stringify({ error: { code: "internal", message } }), { status: 500, headers });
}
