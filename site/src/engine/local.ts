import { type Engine, EngineFault, messageOf, type Operation, Superseded } from "./engine";
import type { FromWorker } from "./messages";
import { extraOperations, type Operations, requestWriters, responseReaders } from "./protocol.gen";
import { Thread } from "./thread";
import { type Packed, pack, Reader } from "./wire";

/** A superseded call may run this long, in ms, before a new Worker is the quicker way on. */
const grace = 400;
/** Every call gets this long, in ms, and more for a large request. */
const baseTimeLimit = 10_000;
const timeLimitPerMegabyte = 2000;
/** Wasm memory never shrinks, so a Worker that has grown past this is replaced. */
const memoryToRetireAt = 1 << 30;

interface Call {
  operation: Operation;
  pack(): Packed;
  lane: string | undefined;
  resolve(response: unknown): void;
  reject(error: Error): void;
}

/** The engine is two wasm modules, each in its own Worker. A module is fetched when it is first called. */
export class LocalEngine implements Engine {
  private readonly first = new ModuleRunner(ENGINE_PATH, window.earlyThread);
  private readonly extra = new ModuleRunner(EXTRA_PATH);

  call<Name extends Operation>(operation: Name, request: Operations[Name]["request"], lane?: string) {
    return (extraOperations.includes(operation) ? this.extra : this.first).call(operation, request, lane);
  }
}

/** Runs calls in a Worker, one at a time. It replaces a Worker that dies, overruns or works in vain. */
class ModuleRunner implements Engine {
  private module: WebAssembly.Module | undefined;
  private thread: Thread | undefined;
  private loaded = false;
  private queue: Call[] = [];
  private running: Call | undefined;
  private runningSince = 0;
  private timeLimit = 0;
  private superseded = false;
  private timers: number[] = [];

  constructor(
    private readonly path: string,
    private early?: Thread,
  ) {}

  call<Name extends Operation>(operation: Name, request: Operations[Name]["request"], lane?: string) {
    return new Promise<Operations[Name]["response"]>((resolve, reject) => {
      if (lane !== undefined) this.supersede(lane);
      this.queue.push({
        operation,
        pack: () => pack(requestWriters[operation], request),
        lane,
        resolve: resolve as Call["resolve"],
        reject,
      });
      this.startNext();
    });
  }

  private supersede(lane: string): void {
    for (const call of this.queue) if (call.lane === lane) call.reject(new Superseded());
    this.queue = this.queue.filter((call) => call.lane !== lane);
    if (this.running?.lane !== lane) return;
    this.running.reject(new Superseded());
    this.running.lane = undefined;
    this.superseded = true;
    if (this.loaded) this.abandonAfterGrace();
  }

  private abandonAfterGrace(): void {
    const wait = this.runningSince + grace - performance.now();
    this.timers.push(setTimeout(() => this.finish({ retire: true }), wait));
  }

  private startNext(): void {
    const call = this.running ? undefined : this.queue.shift();
    if (!call) return;
    [this.running, this.superseded] = [call, false];
    try {
      const request = call.pack();
      this.timeLimit = baseTimeLimit + timeLimitPerMegabyte * Math.floor(request.text.length / 2 ** 20);
      const isNew = !this.thread;
      this.thread ??= this.early ?? new Thread(this.module ?? this.path);
      this.early = undefined;
      this.thread.post({ operation: call.operation, request });
      if (isNew) this.thread.listen((message) => this.receive(message));
      else this.startClock();
    } catch (error) {
      this.failToLoad(messageOf(error));
    }
  }

  /** A call's time counts from when the engine has loaded. */
  private startClock(): void {
    const overrun = `The engine was stopped at its time limit of ${this.timeLimit / 1000} seconds, and restarted. Your text is safe.`;
    this.runningSince = performance.now();
    this.timers.push(setTimeout(() => this.fail(overrun), this.timeLimit));
    if (this.superseded) this.abandonAfterGrace();
  }

  private receive(message: FromWorker): void {
    if ("loaded" in message) {
      [this.module, this.loaded] = [message.loaded, true];
      this.startClock();
    } else if ("notLoaded" in message) {
      this.failToLoad(message.notLoaded);
    } else {
      this.answer(message);
    }
  }

  private answer(message: { response: Packed; memory: number } | { failure: string }): void {
    try {
      if ("failure" in message) throw new Error(message.failure);
      if (this.running && !this.superseded) {
        this.running.resolve(responseReaders[this.running.operation](new Reader(message.response)));
      }
      this.finish({ retire: message.memory > memoryToRetireAt });
    } catch (error) {
      this.fail(`The engine stopped (${messageOf(error)}), and was restarted. Your text is safe.`);
    }
  }

  /** The waiting calls share this failure; a later one tries again. */
  private failToLoad(cause: string): void {
    const message = `The engine did not load: ${cause}. Your text is safe.`;
    for (const waiting of this.queue.splice(0)) waiting.reject(new EngineFault(message));
    this.fail(message);
  }

  /** The failed call is never tried again by itself, so no input can cause a loop. */
  private fail(message: string): void {
    this.running?.reject(new EngineFault(message));
    this.finish({ retire: true });
  }

  private finish({ retire }: { retire: boolean }): void {
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
    if (retire) {
      this.thread?.stop();
      [this.thread, this.loaded] = [undefined, false];
    }
    this.running = undefined;
    this.startNext();
  }
}
