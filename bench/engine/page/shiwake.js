import { load } from "shiwake";
import { unitScores, wordWeights } from "./scores.js";

/**
 * @param {"auto" | "simd128"} kernels
 * @returns {import("./main.js").Fetcher}
 */
export const withKernels = (kernels) => async (fetchBytes, file) => {
  const [engine, bytes] = await Promise.all(["/js/engine.wasm", file].map(fetchBytes));
  return async () => {
    const model = await load(bytes, { engine, kernels });
    if (kernels === "auto" && !model.kernels.startsWith("relaxed")) throw new Error("this Chromium lacks relaxed SIMD");
    return {
      runs: model.kernels,
      memoryBytes: () => model.memoryBytes,
      plan: ({ texts, noSplit, allScores, explain }) => async () => {
        if (explain) return wordWeights.bind(null, await model.explain(texts[0], ""));
        return unitScores.bind(null, await model.classify(texts, { noSplit, allScores }), model.info.labels);
      },
    };
  };
};
