// The fixtures, and the comparison with the native classifier's answers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./chromium.js";

/** @import { Answer, Result } from "shiwake" */

export const families = ["bert", "modernbert"];
export const fixtures = join(root, "build/js-fixtures");
export const packageFolder = join(root, "dist/js");

/** @type {(family: string) => {texts: string[], split: Result[], whole: Result[]}} */
export const native = (family) => JSON.parse(readFileSync(join(fixtures, `${family}.json`), "utf8"));

/** Users are promised 0.02. The kernels are exact, so only the head's tanh and exp may round differently. */
const tolerance = 1e-5;

/**
 * @param {(Answer & {sentences?: Answer[]})[]} actual
 * @param {(Answer & {sentences?: Answer[]})[]} expected
 */
export function assertAgree(actual, expected) {
  assert.equal(actual.length, expected.length);
  for (const [i, { scores, sentences, ...rest }] of expected.entries()) {
    const { scores: actualScores, sentences: actualSentences, ...actualRest } = actual[i];
    assert.deepEqual(actualRest, rest);
    assert.deepEqual(Object.keys(actualScores), Object.keys(scores));
    for (const [label, score] of Object.entries(scores)) {
      assert.ok(Math.abs(actualScores[label] - score) <= tolerance, `${label}: ${actualScores[label]}, natively ${score}`);
    }
    assert.equal(Boolean(actualSentences), Boolean(sentences));
    if (actualSentences && sentences) assertAgree(actualSentences, sentences);
  }
}
