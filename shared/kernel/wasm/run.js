/**
 * Runs a GOOS=js program with the best kernel module that the runtime accepts.
 * Go's wasm_exec.js must have been loaded.
 * @param {{argv: string[], env: Record<string, string>, program: BufferSource, relaxed: BufferSource, simd128: BufferSource}} files
 * @returns {Promise<number>} the exit status
 */
export async function runGo({ argv, env, program, relaxed, simd128 }) {
  const go = Object.assign(new (Reflect.get(globalThis, "Go"))(), { argv, env });
  go.importObject.kernel = { run: (/** @type {number} */ id, /** @type {number} */ args) => run(id, args) };
  const { instance } = await WebAssembly.instantiate(program, go.importObject);
  const kernels = await WebAssembly.instantiate(WebAssembly.validate(relaxed) ? relaxed : simd128, {
    engine: { memory: instance.exports.mem },
  });
  const run = /** @type {(id: number, args: number) => void} */ (kernels.instance.exports.run);
  return new Promise((resolve, reject) => {
    go.exit = resolve;
    go.run(instance).catch(reject);
  });
}
