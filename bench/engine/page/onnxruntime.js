import * as ort from "onnxruntime-web/wasm";

/** The graph was optimised ahead of time, so a session has nothing left to do to it. */
export const sessionOptions = { graphOptimizationLevel: "disabled" };

/** @param {(path: string) => Promise<Uint8Array>} fetchBytes */
export async function fetchRuntime(fetchBytes) {
  Object.assign(ort.env.wasm, { numThreads: 1, wasmPaths: undefined, wasmBinary: await fetchBytes("/ort/ort-wasm-simd-threaded.wasm") });
}

/** @param {{data: Float32Array, dims: number[]}} scores */
export const rows = ({ data, dims: [units, labels] }) => Array.from({ length: units }, (_, i) => [...data.subarray(i * labels, (i + 1) * labels)]);

/** @param {number[][]} batch */
function padded(batch) {
  const dims = [batch.length, Math.max(...batch.map((unit) => unit.length))];
  const ids = new BigInt64Array(dims[0] * dims[1]);
  const mask = ids.slice();
  batch.forEach((unit, row) => {
    ids.set(unit.map(BigInt), row * dims[1]);
    mask.fill(1n, row * dims[1], row * dims[1] + unit.length);
  });
  return { input_ids: new ort.Tensor("int64", ids, dims), attention_mask: new ort.Tensor("int64", mask, dims) };
}

/** @type {import("./main.js").Fetcher} */
export default async (fetchBytes) => {
  await fetchRuntime(fetchBytes);
  const bytes = await fetchBytes("onnx/model_quantized.onnx");
  return async () => {
    const session = await ort.InferenceSession.create(bytes, sessionOptions);
    return {
      runs: ort.env.versions.web,
      plan({ ids, batches }) {
        const feeds = batches.map((batch) => padded(batch.map((unit) => ids[unit])));
        return async () => {
          /** @type {Parameters<typeof rows>[0][]} */
          const outputs = [];
          for (const feed of feeds) outputs.push((await session.run(feed)).scores);
          return () => outputs.flatMap(rows);
        };
      },
    };
  };
};
