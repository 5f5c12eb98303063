// The column beside the source: each line's encoding, or each line's instruction.

import type { Extension, TransactionSpec } from "@codemirror/state";
import { EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { Instruction } from "../engine/protocol.gen";
import { h } from "../ui/dom";
import { Overlay } from "./overlay";

export type Beside = "bytes" | "text";

export const instructions = new Overlay<Instruction>((instruction) => instruction.source.from);

export function showInstructions(items: readonly Instruction[]): TransactionSpec {
  return { effects: instructions.set(items) };
}

/** A tooltip lists at most this many of a line's instructions. */
const listed = 24;

const hexOffset = ({ offset }: Instruction) => offset.toString(16).padStart(4, "0");

class BesideMarker extends GutterMarker {
  constructor(
    private readonly first: Instruction,
    private readonly all: readonly Instruction[],
    private readonly beside: Beside,
  ) {
    super();
  }

  override eq(other: BesideMarker): boolean {
    return this.first === other.first && this.all.length === other.all.length;
  }

  override toDOM(): Node {
    const { first, all } = this;
    const title = all.slice(0, listed).map((one) => `${hexOffset(one)}  ${one.bytes}  ${one.text}`);
    return h(
      "div",
      { class: "beside result", title: title.join("\n") },
      h("span", { class: "beside-offset" }, hexOffset(first)),
      h("span", { class: "beside-value" }, first[this.beside]),
      all.length > 1 && h("span", { class: "beside-more" }, `+${all.length - 1}`),
    );
  }
}

export function besideGutter(beside: Beside): Extension {
  // The column is as wide as its widest entry anywhere, so that it holds still while scrolling.
  const width = EditorView.editorAttributes.compute([instructions.field], (state) => {
    const widest = instructions.all(state).reduce((most, one) => Math.max(most, one[beside].length), 0);
    return { style: `--beside-width: ${widest}ch`, "data-beside": widest ? beside : "none" };
  });
  const column = gutter({
    class: "beside-gutter",
    side: "after",
    lineMarker({ state }, line) {
      const all = instructions.within(state, line);
      return all[0] ? new BesideMarker(all[0], all, beside) : null;
    },
    lineMarkerChange: (update) => instructions.changed(update),
  });
  return [instructions.field, width, column];
}
