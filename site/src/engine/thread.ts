import type { FromWorker, ToWorker } from "./messages";
import { buffersOf } from "./wire";

declare global {
  interface Window {
    /** What boot.ts has started. */
    earlyThread?: Thread | undefined;
  }
}

/** A Worker that runs one wasm module. It holds the Worker's messages until there is a listener. */
export class Thread {
  private readonly worker: Worker;
  private readonly held: FromWorker[] = [];
  private listener = (message: FromWorker): void => void this.held.push(message);

  /** A Worker gets no message while the page's own thread is busy, so the address to fetch goes in its name. */
  constructor(engine: WebAssembly.Module | string) {
    this.worker = new Worker(WORKER_PATH, {
      name: typeof engine === "string" ? new URL(engine, document.baseURI).href : "",
    });
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.listener(data);
    this.worker.onerror = () => this.listener({ notLoaded: "its Worker failed" });
    if (typeof engine !== "string") this.post({ module: engine });
  }

  listen(listener: (message: FromWorker) => void): void {
    this.listener = listener;
    for (const message of this.held.splice(0)) this.listener(message);
  }

  post(message: ToWorker): void {
    this.worker.postMessage(message, "request" in message ? buffersOf(message.request) : []);
  }

  stop(): void {
    this.listener = () => {};
    this.worker.terminate();
  }
}
