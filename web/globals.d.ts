/** Defined by app.js, which wasm-bindgen writes. */
declare function wasm_bindgen(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

interface Window {
  /** Starts the named worker. The page calls this from Rust. */
  spawnWorker(name: string): Promise<Worker>;
}
