// Modules that the bundler supplies; see ../build.mk.

declare module "*.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "go-runtime" {
  interface Go {
    env: Record<string, string>;
    importObject: WebAssembly.Imports;
    run(instance: WebAssembly.Instance): Promise<void>;
  }
  /** Runs Go's wasm_exec.js with `scope` in place of the global object. */
  export default function newGo(scope: object): Go;
}
