// Starts a Go program with a kernel module that shares its memory.
import newGo from "go-runtime";

/**
 * The program sees only the globals of `scope`: it cannot reach the network, and leaves the page's alone.
 * @param {WebAssembly.Module} programModule
 * @param {WebAssembly.Module} kernelModule
 * @param {object} [globals] more for it to see
 * @param {{gojs?: WebAssembly.ModuleImports}} [imports] replace those of Go's loader
 */
export async function startGo(programModule, kernelModule, globals = {}, imports = {}) {
  /** @type {Record<string, unknown>} */
  const scope = { crypto, performance, TextEncoder, TextDecoder, Object, Array, Uint8Array, Date, ...globals };
  const go = newGo(scope);
  go.env = { GOGC: "20" }; // the heap is mostly the model, which the default would allow to double

  /** @type {(id: number, args: number) => number} */
  const run = (id, args) => runKernel(id, args);
  const instance = await WebAssembly.instantiate(programModule, { gojs: { ...go.importObject.gojs, ...imports.gojs }, kernel: { run } });
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
  const kernels = await WebAssembly.instantiate(kernelModule, { engine: { memory } });
  const runKernel = /** @type {typeof run} */ (kernels.exports.run);
  await Promise.race([go.run(instance), undefined]); // run settles only if the program stops
  return { scope, memory };
}
