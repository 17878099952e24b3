import { load } from "shiwake";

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
      plan: ({ texts, noSplit }) => async () => {
        const results = await model.classify(texts, { noSplit });
        return () => results.flatMap((result) => result.sentences ?? [result]).map((unit) => model.info.labels.map((label) => unit.scores[label]));
      },
    };
  };
};
