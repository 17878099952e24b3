// Compiles the Go engine and the best kernels that this runtime takes, and starts an instance.
import relaxed from "../../shared/kernel/wasm/relaxed.wasm";
import simd128 from "../../shared/kernel/wasm/simd128.wasm";
import { ShiwakeError } from "./error.js";
import { startGo } from "./instance.js";
import { read } from "./source.js";

/** @import { ErrorCode, LoadOptions, Source } from "./types.js" */

/**
 * What wasm/engine exports.
 * @typedef {string | {code: ErrorCode, message: string}} Reply
 * @typedef {object} Exports
 * @property {string} kernels
 * @property {number} maxTextBytes
 * @property {(size: number) => number} reserve
 * @property {() => Reply} load
 * @property {(index: number, bytes: number) => Reply} checkLength
 * @property {(noSplit: boolean, allScores: boolean, ...texts: string[]) => Reply} classify
 * @property {(text: string, label: string) => Reply} explain
 * @property {(...texts: string[]) => Reply} vectors
 * @property {(text: string) => Reply} split
 * @typedef {Exports & {memory: WebAssembly.Memory}} Engine
 */

/** The package's engines. Bundlers find a file only by an address that is written out like this. */
const addresses = {
  ordinary: () => new URL("./engine.wasm", import.meta.url),
  mecab: () => new URL("./engine-mecab.wasm", import.meta.url),
};

/** @type {Partial<Record<keyof typeof addresses, Promise<WebAssembly.Module>>>} */
const packaged = {};

/**
 * @param {LoadOptions} options
 * @param {keyof typeof addresses} kind
 * @returns {Promise<Engine>}
 */
export async function startEngine(options, kind) {
  const kernelBytes = chooseKernels(options.kernels);
  const [engineModule, kernelModule] = await Promise.all([
    options.engine ? compile(options.engine) : compilePackaged(kind),
    WebAssembly.compile(kernelBytes),
  ]);
  const { scope, memory } = await startGo(engineModule, kernelModule);
  return { .../** @type {Exports} */ (scope.engine), memory };
}

/** @param {LoadOptions["kernels"]} wanted */
function chooseKernels(wanted) {
  const usable = (wanted === "simd128" ? [simd128] : [relaxed, simd128]).find((bytes) => globalThis.WebAssembly?.validate(bytes));
  if (!usable) {
    throw new ShiwakeError("unsupported", "this browser lacks WebAssembly SIMD; use Chrome 91, Firefox 89, Safari 16.4 or later");
  }
  return usable;
}

/** @param {keyof typeof addresses} kind */
function compilePackaged(kind) {
  return (packaged[kind] ??= compile(addresses[kind]()).catch((error) => {
    delete packaged[kind]; // so that a later load tries again
    throw error;
  }));
}

/** @param {Source | WebAssembly.Module} source */
async function compile(source) {
  if (source instanceof WebAssembly.Module) return source;
  const pieces = await read(source);
  const bytes = new Uint8Array(sizeOf(pieces));
  copy(pieces, bytes);
  try {
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    const remedy = "check that the server sends the package's engine.wasm and engine-mecab.wasm, and that the page's policy allows 'wasm-unsafe-eval'";
    throw new ShiwakeError("download", `the engine could not be compiled; ${remedy}`, { cause });
  }
}

/** @param {Uint8Array[]} pieces */
export const sizeOf = (pieces) => pieces.reduce((size, piece) => size + piece.length, 0);

/**
 * @param {Uint8Array[]} pieces
 * @param {Uint8Array} target
 */
export function copy(pieces, target) {
  let offset = 0;
  for (const piece of pieces) {
    target.set(piece, offset);
    offset += piece.length;
  }
}
