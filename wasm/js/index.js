// The package's entry. types.d.ts documents it.
import { copy, sizeOf, startEngine } from "./engine.js";
import { ShiwakeError } from "./error.js";
import { read } from "./source.js";

/** @import { Engine, Reply } from "./engine.js" */
/** @import * as api from "./types.js" */

export { ShiwakeError };

/** A long array goes to the engine in groups of at most this size, so that its memory stays flat. */
const group = { texts: 256, characters: 1 << 16 };

/** @type {typeof api.load} */
export async function load(source, options = {}) {
  const [pieces, engine] = await Promise.all([read(source, options), startEngine(options, "ordinary")]);
  try {
    return new Model(engine, pieces);
  } catch (error) {
    if (options.engine || !(error instanceof ShiwakeError) || error.code !== "needs-mecab") throw error;
    return new Model(await startEngine(options, "mecab"), pieces);
  }
}

class Model {
  /** @type {Engine | ShiwakeError} */
  #engine;

  /**
   * @param {Engine} engine
   * @param {Uint8Array[]} file
   */
  constructor(engine, file) {
    this.#engine = engine;
    this.kernels = engine.kernels;
    /** @type {api.Info} */
    this.info = this.#call(() => {
      const address = engine.reserve(sizeOf(file));
      copy(file, new Uint8Array(engine.memory.buffer, address));
      return engine.load();
    });
  }

  get memoryBytes() {
    return this.#engine instanceof ShiwakeError ? 0 : this.#engine.memory.buffer.byteLength;
  }

  /**
   * @param {string | readonly string[]} input
   * @param {api.ClassifyOptions} [options]
   * @returns {Promise<any>} a result, or an array of them
   */
  async classify(input, { noSplit = false, allScores = false } = {}) {
    const texts = Array.isArray(input) ? input : [input];
    this.#check(texts);
    const results = [];
    for (const some of groups(texts)) results.push(...this.#call((engine) => engine.classify(noSplit, allScores, ...some)));
    return Array.isArray(input) ? results : results[0];
  }

  /** @type {api.Model["explain"]} */
  async explain(text, label) {
    this.#check([text]);
    return this.#call((engine) => engine.explain(text, String(label)));
  }

  /** @type {api.Model["vectors"]} */
  async vectors(texts) {
    if (!Array.isArray(texts)) throw new ShiwakeError("bad-argument", "vectors takes an array of texts");
    this.#check(texts);
    return [...groups(texts)].flatMap((some) => this.#call((engine) => engine.vectors(...some)));
  }

  /** @type {api.Model["split"]} */
  async split(text) {
    this.#check([text]);
    return this.#call((engine) => engine.split(text));
  }

  free() {
    this.#engine = new ShiwakeError("freed", "the model was freed; load it again");
  }

  #running() {
    if (this.#engine instanceof ShiwakeError) throw this.#engine;
    return this.#engine;
  }

  /** @param {unknown[]} texts */
  #check(texts) {
    const { maxTextBytes } = this.#running();
    for (const [index, text] of texts.entries()) {
      if (typeof text !== "string") throw new ShiwakeError("bad-argument", `text ${index + 1} is not a string`);
      // A UTF-16 unit takes from one to three bytes.
      if (text.length * 3 <= maxTextBytes) continue;
      const bytes = text.length > maxTextBytes ? text.length : new TextEncoder().encode(text).length;
      this.#call((engine) => engine.checkLength(index, bytes));
    }
  }

  /** @param {(engine: Engine) => Reply} call */
  #call(call) {
    const engine = this.#running();
    let reply, cause;
    try {
      reply = call(engine);
    } catch (error) {
      cause = error;
    }
    if (typeof reply === "string") return JSON.parse(reply);
    if (reply) throw new ShiwakeError(reply.code, reply.message);
    this.#engine = new ShiwakeError("stopped", "the engine stopped, perhaps for lack of memory; load the model again", { cause });
    throw this.#engine;
  }
}

/** @param {string[]} texts */
function* groups(texts) {
  for (let start = 0, end = 0; start < texts.length; start = end) {
    for (let size = 0; end < texts.length && end - start < group.texts && size < group.characters; end++) size += texts[end].length;
    yield texts.slice(start, end);
  }
}
