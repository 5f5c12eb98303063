import "go-wasm-exec";
import type { FromWorker, ToWorker } from "../engine/messages";

declare const self: DedicatedWorkerGlobalScope & {
  Go: new () => { importObject: WebAssembly.Imports; exit(code: number): void; run(i: WebAssembly.Instance): unknown };
  fs: { writeSync(descriptor: number, data: Uint8Array): number };
  wavecheck(operation: string, request: Uint8Array): Uint8Array | null | undefined;
};

/** The start of what Go printed, which it only does as it dies. */
let lastWords = "";
self.fs.writeSync = (_descriptor, data) => {
  if (lastWords.length < 4000) lastWords += new TextDecoder().decode(data);
  return data.length;
};

async function start(module: WebAssembly.Module): Promise<WebAssembly.Memory> {
  const go = new self.Go();
  go.exit = () => {};
  const instance = await WebAssembly.instantiate(module, go.importObject);
  go.run(instance);
  return instance.exports.mem as WebAssembly.Memory;
}

let started: Promise<WebAssembly.Memory>;

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    started = start(data.module);
    return;
  }
  try {
    const memory = await started;
    const response = self.wavecheck(data.operation, data.request);
    if (!response) throw new Error(`it could not answer "${data.operation}"`);
    self.postMessage({ response, memory: memory.buffer.byteLength } satisfies FromWorker, [response.buffer]);
  } catch (error) {
    if (lastWords) console.error(lastWords);
    const cause = lastWords.split("\n")[0] || (error instanceof Error ? error.message : String(error));
    self.postMessage({ failure: cause } satisfies FromWorker);
  }
};
