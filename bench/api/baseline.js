// What our worker is compared with, in workerd: a route that only echoes, and the npm package's engine
// with no HTTP API around it. measure.js bundles this, and runs it in place of the project's index.js.
import { load } from "shiwake";
import engine from "./engine.wasm";
import kernels from "./kernels.wasm";

// The package compiles its kernels from bytes, which a worker may not.
Object.assign(WebAssembly, { compile: async () => kernels, validate: () => true });

/** @type {import("shiwake").Model} */
let model;

export default {
  /** @param {Request} request */
  async fetch(request) {
    if (request.url.endsWith("/load")) {
      model = await load(await request.arrayBuffer(), { engine });
    } else if (request.url.endsWith("/engine")) {
      for (const text of await request.json()) await model.classify(text);
    } else {
      return Response.json(await request.json());
    }
    return Response.json({});
  },
};
