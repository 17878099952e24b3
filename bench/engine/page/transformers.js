import { AutoModel, AutoTokenizer, env } from "@huggingface/transformers";
import { fetchRuntime, rows, sessionOptions } from "./onnxruntime.js";

/** @type {import("./main.js").Fetcher} */
export default async (fetchBytes) => {
  await fetchRuntime(fetchBytes);
  const files = new Map();
  for (const name of ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"]) {
    files.set(`/models/peer/${name}`, await fetchBytes(name));
  }
  Object.assign(env, {
    allowRemoteModels: false,
    allowLocalModels: true,
    useBrowserCache: false,
    useWasmCache: false,
    fetch: async (/** @type {string} */ path) => {
      const bytes = files.get(path);
      return new Response(bytes, bytes ? { headers: { "content-length": bytes.length } } : { status: 404 });
    },
  });
  return async () => {
    const [tokenize, model] = await Promise.all([
      AutoTokenizer.from_pretrained("peer"),
      AutoModel.from_pretrained("peer", { dtype: "q8", device: "wasm", session_options: sessionOptions }),
    ]);
    return {
      runs: env.version,
      plan: ({ units, batches }) => async () => {
        /** @type {Parameters<typeof rows>[0][]} */
        const outputs = [];
        for (const batch of batches) outputs.push((await model(tokenize(batch.map((unit) => units[unit]), { padding: true }))).scores);
        return () => outputs.flatMap(rows);
      },
    };
  };
};
