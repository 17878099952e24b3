// Fails unless the result in a file has the same fields as the one on standard input.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/**
 * @param {any} result
 * @returns {unknown}
 */
const shape = (result) => Object.entries(result).map(([key, value]) => [key, key === "sentences" ? shape(value[0]) : typeof value]);

const [shown, real] = [process.argv[2], 0].map((file) => shape(JSON.parse(readFileSync(file, "utf8"))));
assert.deepEqual(shown, real);
