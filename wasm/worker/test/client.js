// A small HTTP client. Unlike fetch, it lets a test set any header and break off a body.
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";

/**
 * @typedef {object} Call
 * @property {string} [method] POST where there is a body, and otherwise GET
 * @property {string} [path]
 * @property {Record<string, string | undefined>} [headers] undefined leaves out a default one
 * @property {string | Buffer | object} [body] an object is sent as JSON
 * @typedef {{status: number, headers: import("node:http").IncomingHttpHeaders, json: any}} Reply
 * @typedef {ReturnType<typeof connect>} Client
 */

/**
 * @param {string} origin
 * @param {string} [key]
 */
export function connect(origin, key) {
  // Idle connections are dropped before workerd drops them, so that no request meets a closing one.
  const agent = new Agent({ keepAlive: true, timeout: 2000 });

  /**
   * Starts a request, and leaves the body to the caller.
   * @param {Call} call
   */
  function open({ body, method = body === undefined ? "GET" : "POST", path = "/v1/classify", headers }) {
    const all = { authorization: key && `Bearer ${key}`, "content-type": "application/json", ...headers };
    const outgoing = request(origin + path, { agent, method, headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value)) });
    /** @type {Promise<Reply>} */
    const reply = new Promise((resolve, reject) => {
      outgoing.on("error", reject).on("response", (incoming) => resolve(receive(incoming)));
    });
    return { outgoing, reply };
  }

  /** @param {Call} call */
  function send(call) {
    const { outgoing, reply } = open(call);
    outgoing.end(typeof call.body === "object" && !Buffer.isBuffer(call.body) ? JSON.stringify(call.body) : call.body);
    return reply;
  }

  /**
   * Gives the JSON of an answer that must be a success.
   * @param {Call} call
   */
  async function ask(call) {
    const { status, json } = await send(call);
    if (status !== 200) throw new Error(`status ${status}: ${JSON.stringify(json)}`);
    return json;
  }

  return { origin, open, send, ask, close: () => agent.destroy() };
}

/** @param {import("node:http").IncomingMessage} incoming */
async function receive(incoming) {
  const body = await text(incoming);
  const isJSON = body && incoming.headers["content-type"]?.startsWith("application/json");
  return { status: incoming.statusCode ?? 0, headers: incoming.headers, json: isJSON ? JSON.parse(body) : body };
}
