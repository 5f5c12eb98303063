import type { Verdict } from "../engine/protocol.gen";
import type { Fields } from "../state/state";

/** In an example's frame address, this says that the contents come from embed.js and not from a link. */
export const hostedMark = "?hosted";

/** What embed.js sends to an example's frame, with two ports: one for reports, one to the engine. */
export interface Setup {
  wavecheck: Fields;
}

/** What the frame reports back. */
export type Report = { height: number } | { verdict: Verdict; summary: string };
