// The peers are installed only for a benchmark run, so the type checker does without their types.
declare module "onnxruntime-web/wasm";
declare module "@huggingface/transformers";
