// Turns the product's answers into the rows of numbers by which contenders are compared.

/**
 * @param {import("shiwake").Result[]} results
 * @param {string[]} labels
 */
export const unitScores = (results, labels) =>
  results.flatMap((result) => result.sentences ?? [result]).map((unit) => labels.map((label) => unit.scores[label] ?? 0));

/** @param {import("shiwake").Word[]} words */
export const wordWeights = (words) => words.map(({ weight }) => [weight]);
