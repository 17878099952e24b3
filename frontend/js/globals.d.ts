// What Go's loader and the Go programs put on the global object.

declare module "wasm-exec";

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** JSON, a file's bytes or a refusal; nothing once the program has died. */
declare function shiwakeSheet(method: string, request: string, file?: Uint8Array): string | Uint8Array<ArrayBuffer> | { error: string } | undefined;
