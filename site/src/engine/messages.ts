/** What the page sends to the Worker: the engine once, then one call at a time. */
export type ToWorker = { module: WebAssembly.Module } | { operation: string; request: Uint8Array };

/** The Worker's answer to a call. `memory` is the size of the engine's heap in bytes. */
export type FromWorker = { response: Uint8Array; memory: number } | { failure: string };
