// Lets many frames share one engine, each through a MessagePort.

import { type Engine, EngineFault, messageOf, type Operation, Superseded } from "./engine";
import type { Operations } from "./protocol.gen";

interface Question {
  id: number;
  operation: Operation;
  request: Operations[Operation]["request"];
  lane: string | undefined;
}

type Answer = { id: number } & ({ response: unknown } | { fault: string } | { superseded: true });

/** An engine at the other end of a port. */
export class RemoteEngine implements Engine {
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private lastId = 0;

  constructor(private readonly port: MessagePort) {
    port.onmessage = ({ data }: MessageEvent<Answer>) => {
      this.waiting.get(data.id)?.(data);
      this.waiting.delete(data.id);
    };
  }

  async call<Name extends Operation>(operation: Name, request: Operations[Name]["request"], lane?: string) {
    const id = ++this.lastId;
    this.port.postMessage({ id, operation, request, lane } satisfies Question);
    const answer = await new Promise<Answer>((resolve) => this.waiting.set(id, resolve));
    if ("superseded" in answer) throw new Superseded();
    if ("fault" in answer) throw new EngineFault(answer.fault);
    return answer.response as Operations[Name]["response"];
  }
}

let clients = 0;

/** Answers a RemoteEngine's calls. Each port has lanes of its own. */
export function serveEngine(engine: Engine, port: MessagePort): void {
  const client = ++clients;
  port.onmessage = async ({ data: { id, operation, request, lane } }: MessageEvent<Question>) => {
    const answer: Answer = await engine.call(operation, request, lane && `${client} ${lane}`).then(
      (response) => ({ id, response }),
      (error) => (error instanceof Superseded ? { id, superseded: true } : { id, fault: messageOf(error) }),
    );
    port.postMessage(answer);
  };
}
