// Starts the Go program in ../main.go and streams the model into its memory.
import { startGo } from "../../js/instance.js";
import kernels from "./kernels.wasm";
import program from "./worker.wasm";
import settings from "./settings.js";

/**
 * @typedef {{MODEL: {fetch(url: string): Promise<Response>}}} Env
 * @typedef {(request: Request, body: Uint8Array[] | null, env: Env) => Response} Engine throws if Go stopped
 *
 * @typedef {object} Binding
 * @property {(size: number) => number} reserve gives the address for the model file
 * @property {(access: typeof settings) => string | undefined} load gives an error's message, or ""
 * @property {Uint8Array[] | null} body that of the request being answered
 * @property {(request: object) => Deferred | undefined} handleRequest set by syumai/workers
 */

// The platform compiles these imports at upload; a worker may not compile bytes.
const modules = /** @type {[WebAssembly.Module, WebAssembly.Module]} */ ([program, kernels]);

const readBytes = 1 << 20;

/**
 * Go's runtime sets timers for its housekeeping. A timer belongs to the request that set it, so Go gets
 * none; it finds those that are due when the next request resumes it.
 */
const noTimers = { gojs: { "runtime.scheduleTimeoutEvent"() {}, "runtime.clearTimeoutEvent"() {} } };

/**
 * What syumai/workers gets in place of Promise, so that the work starts from here and not from inside
 * its call to the constructor. A real one would swallow a trap, and let Go carry on with a broken stack.
 */
class Deferred {
  /** @param {(resolve: (response: Response) => void, reject: () => void) => void} work */
  constructor(work) {
    this.work = work;
  }
}

/**
 * @param {Env} env
 * @param {() => void} onProgress
 * @returns {Promise<Engine>}
 */
export async function loadEngine(env, onProgress) {
  const binding = /** @type {Binding} */ ({});
  const context = { binding, env };
  const { scope, memory } = await startGo(...modules, { context, Promise: Deferred, Error, Headers, Response }, noTimers);
  const lastWords = keepOutput(scope);

  // Go does not run until the parts are in, so its memory does not move.
  const size = settings.parts.reduce((sum, part) => sum + part.size, 0);
  const address = binding.reserve(size);
  let offset = 0;
  await Promise.all(
    settings.parts.map((part) => {
      const target = new Uint8Array(memory.buffer, address + offset, part.size);
      offset += part.size;
      return download(env, part.name, target, onProgress);
    }),
  );
  const problem = binding.load(settings);
  if (problem !== "") throw new Error(`the model did not load (${problem ?? lastWords()}); export the worker again`);

  return ({ url, method, headers }, body, env) => {
    context.env = env;
    binding.body = body;
    /** @type {Response | undefined} */
    let response;
    binding.handleRequest({ url, method, headers, body: null })?.work((answer) => (response = answer), () => {});
    if (!response) throw new Error(`Go gave no answer: ${lastWords()}`);
    return response;
  };
}

/**
 * Go prints only when it crashes, and may then dump memory that holds a request's text. This keeps
 * it out of the log, and returns a function that picks out the cause and the places in the source.
 * @param {Record<string, any>} scope
 */
function keepOutput(scope) {
  let output = "";
  scope.fs.writeSync = (/** @type {number} */ _, /** @type {Uint8Array} */ bytes) => (output += new TextDecoder().decode(bytes));
  return () => output.match(/^(panic|fatal error): .*|(?<=^\t)\S+\.go:\d+/gm)?.join(" < ");
}

/**
 * Reads through one small buffer, since a whole part would take its size again of the isolate's memory.
 * @param {Env} env
 * @param {string} name
 * @param {Uint8Array} target
 * @param {() => void} onProgress
 */
async function download(env, name, target, onProgress) {
  const response = await env.MODEL.fetch(`https://model.invalid/${name}`);
  if (!response.ok || !response.body) throw new Error(`a part of the model is missing (status ${response.status}); export the worker again`);
  const reader = response.body.getReader({ mode: "byob" });
  let buffer = new ArrayBuffer(readBytes);
  for (let filled = 0; filled < target.length; onProgress()) {
    const { value } = await reader.read(new Uint8Array(buffer), { min: Math.min(readBytes, target.length - filled) });
    if (!value?.length) throw new Error("a part of the model is cut short; export the worker again");
    target.set(value, filled);
    filled += value.length;
    buffer = value.buffer;
  }
}
