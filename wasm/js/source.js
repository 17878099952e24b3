// Turns an address, a path or bytes into bytes.
import { ShiwakeError } from "./error.js";

/** @import { LoadOptions, Source } from "./types.js" */
/** @typedef {Pick<LoadOptions, "onProgress" | "signal">} Watch */

/**
 * Gives the bytes in the pieces in which they arrived; the engine copies them only once.
 * @param {Source} source
 * @param {Watch} [watch]
 * @returns {Promise<Uint8Array[]>}
 */
export async function read(source, watch = {}) {
  if (ArrayBuffer.isView(source)) return [new Uint8Array(source.buffer, source.byteOffset, source.byteLength)];
  if (source instanceof ArrayBuffer) return [new Uint8Array(source)];
  if (source instanceof Blob) return download("the file", watch, () => receive(source.stream(), source.size, watch));
  if (source instanceof Response) return download(source.url, watch, () => receiveResponse(source, watch));
  if (typeof source !== "string" && !(source instanceof URL)) {
    throw new ShiwakeError("bad-argument", "load takes an address, a path or the bytes of a model file");
  }
  return download(String(source), watch, () => readAddress(source, watch));
}

/**
 * @param {string} name
 * @param {Watch} watch
 * @param {() => Promise<Uint8Array[]>} transfer
 */
async function download(name, { signal }, transfer) {
  try {
    return await transfer();
  } catch (cause) {
    signal?.throwIfAborted();
    const reason = cause instanceof Error ? cause.message : cause;
    throw new ShiwakeError("download", `${name} could not be read (${reason}); check the address and try again`, { cause });
  }
}

/**
 * @param {string | URL} address
 * @param {Watch} watch
 */
async function readAddress(address, watch) {
  // Asking at run time, not by import, keeps bundlers from looking for Node's modules.
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (!files || /^(https?|data|blob):/i.test(String(address))) {
    return receiveResponse(await fetch(address, { signal: watch.signal }), watch);
  }
  const bytes = await files.readFile(/^file:/i.test(String(address)) ? new URL(address) : address, { signal: watch.signal });
  watch.onProgress?.({ loaded: bytes.length, total: bytes.length });
  return [bytes];
}

/**
 * @param {Response} response
 * @param {Watch} watch
 */
async function receiveResponse(response, watch) {
  if (!response.ok || !response.body) throw new Error(`HTTP status ${response.status}`);
  const length = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
  return receive(response.body, length || undefined, watch);
}

/**
 * @param {ReadableStream<Uint8Array>} stream
 * @param {number | undefined} total
 * @param {Watch} watch
 */
async function receive(stream, total, { onProgress, signal }) {
  const reader = stream.getReader();
  const pieces = [];
  let loaded = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    signal?.throwIfAborted();
    pieces.push(piece.value);
    loaded += piece.value.length;
    // Another origin may hide that it compressed the file, and with it the true size.
    onProgress?.({ loaded, total: total !== undefined && loaded <= total ? total : undefined });
  }
  return pieces;
}
