import type { Packed } from "./wire";

/** What the page sends to the Worker: the engine, unless the Worker's name is its address, then one call at a time. */
export type ToWorker = { module: WebAssembly.Module } | { operation: string; request: Packed };

/** The Worker's word on loading the engine, then its answer to each call. `memory` is the heap's size in bytes. */
export type FromWorker =
  { loaded: WebAssembly.Module } | { notLoaded: string } | { response: Packed; memory: number } | { failure: string };
