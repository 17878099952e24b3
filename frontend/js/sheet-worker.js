// A worker that runs frontend/batch/worker, which holds one file of reports and their results.
/* global shiwakeSheet */
import { answer, Failure } from "./calls.js";
import { startProgram } from "./program.js";

/**
 * @param {string} method
 * @param {object} request
 * @param {Uint8Array} [file]
 */
function call(method, request, file) {
  const reply = shiwakeSheet(method, JSON.stringify(request), file);
  if (reply === undefined) throw new Failure("stopped", "the spreadsheet code stopped, perhaps for lack of memory");
  if (typeof reply === "string") return JSON.parse(reply);
  if (reply instanceof Uint8Array) return new Blob([reply]);
  throw new Failure("refused", reply.error);
}

answer({
  /** @param {Blob} code */
  async start(code) {
    await startProgram(code);
  },
  /**
   * @param {object} request
   * @param {Blob} file
   */
  async open(request, file) {
    const content = await file.arrayBuffer().catch((error) => Promise.reject(new Failure("unreadable", error.message)));
    return call("open", request, new Uint8Array(content));
  },
  call,
});
