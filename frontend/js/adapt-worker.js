// A worker that adapts a model to confirmed reports: an engine encodes them, then frontend/adapter fits.
import { load } from "shiwake";
import { answer, Failure } from "./calls.js";
import { startProgram } from "./program.js";

/** How many rows are encoded between two reports of progress. */
const step = 32;

answer({
  /**
   * @param {Blob} code frontend/adapter
   * @param {WebAssembly.Module} engine
   * @param {Blob} file the model
   * @param {string} lines the rows, as JSON Lines
   */
  async adapt(code, engine, file, lines) {
    const rows = lines.trimEnd().split("\n");
    const model = await load(file, { engine });
    const [vectors, scores] = /** @type {Float32Array[][]} */ ([[], []]);
    for (let done = 0; done < rows.length; done += step) {
      for (const row of await model.vectors(rows.slice(done, done + step).map((line) => JSON.parse(line).text))) {
        vectors.push(Float32Array.from(row.vector));
        scores.push(Float32Array.from(row.scores));
      }
      self.postMessage({ fraction: vectors.length / rows.length });
    }
    model.free();

    /** @type {Record<string, any>} */
    const job = { file: new Uint8Array(await file.arrayBuffer()), rows: `[${rows}]`, vectors, scores };
    Object.assign(self, { shiwakeJob: job });
    await (await startProgram(code)).ended;
    if (job.refusal) throw new Failure("refused", job.refusal);
    if (!job.summary) throw new Failure("stopped", "the fitting stopped");
    return { summary: job.summary, adapted: job.adapted && new Blob([job.adapted]) };
  },
});
