import { type Engine, EngineFault, messageOf, type Operation, Superseded } from "./engine";
import type { FromWorker, ToWorker } from "./messages";
import { extraOperations, type Operations } from "./protocol.gen";

/** A superseded call may run this long, in ms, before a new Worker is the quicker way on. */
const grace = 400;
/** Every call gets this long, in ms, and more for a large request. */
const baseTimeLimit = 10_000;
const timeLimitPerMegabyte = 2000;
/** Wasm memory never shrinks, so a Worker that has grown past this is replaced. */
const memoryToRetireAt = 1 << 30;

interface Call {
  operation: Operation;
  request: unknown;
  lane: string | undefined;
  resolve(response: unknown): void;
  reject(error: Error): void;
}

async function compileEngine(path: string): Promise<WebAssembly.Module> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Streaming needs the right MIME type, which a plain server may not send.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** The engine is two wasm modules, each in its own Worker. A module is fetched when it is first called. */
export class LocalEngine implements Engine {
  private readonly first = new ModuleRunner(ENGINE_PATH);
  private readonly extra = new ModuleRunner(EXTRA_PATH);

  call<Name extends Operation>(operation: Name, request: Operations[Name]["request"], lane?: string) {
    return (extraOperations.includes(operation) ? this.extra : this.first).call(operation, request, lane);
  }
}

/** Runs calls in a Worker, one at a time. It replaces a Worker that dies, overruns or works in vain. */
class ModuleRunner implements Engine {
  private module: Promise<WebAssembly.Module> | undefined;
  private worker: Worker | undefined;
  private queue: Call[] = [];
  private running: Call | undefined;
  private runningSince = 0;
  private timers: number[] = [];

  constructor(private readonly path: string) {}

  call<Name extends Operation>(operation: Name, request: Operations[Name]["request"], lane?: string) {
    return new Promise<Operations[Name]["response"]>((resolve, reject) => {
      if (lane !== undefined) this.supersede(lane);
      this.queue.push({ operation, request, lane, resolve: resolve as Call["resolve"], reject });
      this.startNext();
    });
  }

  private supersede(lane: string): void {
    for (const call of this.queue) if (call.lane === lane) call.reject(new Superseded());
    this.queue = this.queue.filter((call) => call.lane !== lane);
    if (this.running?.lane !== lane) return;
    this.running.reject(new Superseded());
    this.running.lane = undefined;
    const wait = this.runningSince + grace - performance.now();
    if (this.runningSince) this.timers.push(setTimeout(() => this.finish({ retire: true }), wait));
    else this.running.request = undefined;
  }

  private async startNext(): Promise<void> {
    const call = this.running ? undefined : this.queue.shift();
    if (!call) return;
    this.running = call;
    this.runningSince = 0;
    try {
      const worker = this.worker ?? (await this.startWorker());
      if (this.running !== call) return;
      // It was superseded while the engine loaded.
      if (call.request === undefined) this.finish({ retire: false });
      else this.send(worker, call);
    } catch (error) {
      this.module = undefined;
      if (this.running !== call) return;
      // The waiting calls share this failure; a later one tries again.
      const fault = new EngineFault(`The engine did not load: ${messageOf(error)}. Your text is safe.`);
      for (const waiting of this.queue.splice(0)) waiting.reject(fault);
      this.fail(fault.message);
    }
  }

  private async startWorker(): Promise<Worker> {
    this.module ??= compileEngine(this.path);
    const worker = new Worker(WORKER_PATH);
    this.worker = worker;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (worker === this.worker) this.receive(data);
    };
    worker.onerror = () => {
      if (worker === this.worker) this.fail("The engine did not load. Your text is safe; try reloading the page.");
    };
    worker.postMessage({ module: await this.module } satisfies ToWorker);
    return worker;
  }

  private send(worker: Worker, { operation, request: value }: Call): void {
    const request = new TextEncoder().encode(JSON.stringify(value));
    const limit = baseTimeLimit + timeLimitPerMegabyte * Math.floor(request.length / 2 ** 20);
    const overrun = `The engine was stopped at its time limit of ${limit / 1000} seconds, and restarted. Your text is safe.`;
    this.runningSince = performance.now();
    this.timers.push(setTimeout(() => this.fail(overrun), limit));
    worker.postMessage({ operation, request } satisfies ToWorker, [request.buffer]);
  }

  private receive(answer: FromWorker): void {
    try {
      if ("failure" in answer) throw new Error(answer.failure);
      this.running?.resolve(JSON.parse(new TextDecoder().decode(answer.response)));
      this.finish({ retire: answer.memory > memoryToRetireAt });
    } catch (error) {
      this.fail(`The engine stopped (${messageOf(error)}), and was restarted. Your text is safe.`);
    }
  }

  /** The failed call is never tried again by itself, so no input can cause a loop. */
  private fail(message: string): void {
    this.running?.reject(new EngineFault(message));
    this.finish({ retire: true });
  }

  private finish({ retire }: { retire: boolean }): void {
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
    if (retire) {
      this.worker?.terminate();
      this.worker = undefined;
    }
    this.running = undefined;
    this.startNext();
  }
}
