import { BadLink, decodeLink } from "../state/link";
import { completeState, type State } from "../state/state";
import type { Notices } from "../ui/notices";
import { logMode } from "./log";
import type { Mode } from "./mode";
import { patchMode } from "./patch";
import { testMode } from "./test-file";
import { assembleMode, disassembleMode, textMode } from "./two-pane";

/** The modes, in the order of their buttons. */
export const modes: readonly Mode[] = [assembleMode, disassembleMode, textMode, testMode, logMode, patchMode];

export function isMode(id: string): boolean {
  return modes.some((mode) => mode.id === id);
}

export function modeOf(state: State): Mode {
  return modes.find((mode) => mode.id === state.mode) ?? assembleMode;
}

/** Returns the state in a fragment, or undefined if it is no link. It throws if this page cannot show it. */
export async function openLink(fragment: string, notices: Notices): Promise<State | undefined> {
  const link = await decodeLink(fragment);
  if (!link) return undefined;
  const state = completeState(link.fields);
  if (!isMode(state.mode)) {
    if (link.llvm !== undefined) throw new BadLink("newer");
    throw new Error(`This link names no known mode: use ${modes.map((mode) => mode.id).join(", ")}.`);
  }
  if (link.llvm !== undefined && link.llvm !== LLVM_VERSION) {
    const text = `This link was made for LLVM ${link.llvm.slice(0, 20)}. The results here are those of LLVM ${LLVM_VERSION}.`;
    notices.show({ key: "link", tone: "warning", text });
  }
  return state;
}
