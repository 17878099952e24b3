/* global Go */
import "wasm-exec";

/**
 * Starts a Go program.
 * @param {Blob} code
 */
export async function startProgram(code) {
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(await code.arrayBuffer(), go.importObject);
  return { ended: go.run(instance) };
}
