// How the JavaScript benchmarks sum up and print their figures.

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {number} x */
export const figure = (x) => Number(x.toPrecision(3)).toLocaleString("en", { maximumSignificantDigits: 3 });

/** @param {number} bytes */
export const megabytes = (bytes) => `${figure(bytes / 1e6)} MB`;

/**
 * The median, ± half the range.
 * @param {number[]} rounds
 */
export function spread(rounds) {
  const half = (Math.max(...rounds) - Math.min(...rounds)) / 2;
  return figure(median(rounds)) + (rounds.length > 1 ? ` ±${Math.round((100 * half) / median(rounds))}%` : "");
}

/**
 * A Markdown table.
 * @param {unknown[][]} rows the head first
 */
export const table = ([head, ...rows]) =>
  [`| ${head.join(" | ")} |`, "|---".repeat(head.length) + "|", ...rows.map((row) => `| ${row.join(" | ")} |`)].join("\n");
