// Wraps the exported worker inside workerd, so that a test can watch its engine and break it.
// It is copied beside the worker's index.js; the product itself has no such hooks.
// @ts-expect-error: there is no index.js beside it here
import worker from "./index.js";

let engines = 0;
/** @type {WebAssembly.Memory | undefined} */
let memory;
let trap = false;

const instantiate = WebAssembly.instantiate;
Object.assign(WebAssembly, {
  /** @type {(module: WebAssembly.Module, imports: any) => Promise<WebAssembly.Instance>} */
  async instantiate(module, imports) {
    if (!imports.kernel) return instantiate(module, imports);
    const { run } = imports.kernel;
    /** @type {(id: number, args: number) => void} */
    const breakable = (id, args) => run(id, trap ? -1 : args); // a real trap: the address is out of bounds
    const instance = await instantiate(module, { ...imports, kernel: { run: breakable } });
    engines++;
    memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
    return instance;
  },
});

/** @type {Record<string, (assets: {fetch(url: string): Promise<Response>}, url: string) => Promise<Response>>} */
const assetFaults = {
  missing: async () => new Response(null, { status: 404 }),
  short: async (assets, url) => new Response((await (await assets.fetch(url)).arrayBuffer()).slice(1)),
  damaged: async (assets, url) => new Response(new Uint8Array(await (await assets.fetch(url)).arrayBuffer()).fill(1, -100)),
  slow: (assets, url) => new Promise((resolve) => setTimeout(resolve, 300)).then(() => assets.fetch(url)),
};

export default {
  /**
   * @param {Request} request
   * @param {any} env
   * @param {unknown} context
   */
  fetch(request, env, context) {
    if (request.url.endsWith("/probe")) return Response.json({ engines, memoryBytes: memory?.buffer.byteLength });
    const fault = request.headers.get("x-fault") ?? "";
    trap = fault === "trap";
    const assets = env.MODEL;
    if (fault in assetFaults) env = { ...env, MODEL: { fetch: (/** @type {string} */ url) => assetFaults[fault](assets, url) } };
    if (fault === "panic") env = null; // reading the key from it makes Go panic
    if (request.headers.has("x-secret")) env = { ...env, SHIWAKE_API_KEY: request.headers.get("x-secret") };
    return worker.fetch(request, env, context);
  },
};
