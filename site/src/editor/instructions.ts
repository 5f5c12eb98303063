// The column beside the source: each line's encoding, or each line's instruction.

import { type Extension, StateEffect, StateField, type TransactionSpec } from "@codemirror/state";
import { EditorView, GutterMarker, gutter, ViewPlugin } from "@codemirror/view";
import type { Instruction } from "../engine/protocol.gen";
import { encodingText } from "../explain/encoding";
import type { Store } from "../state/store";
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
    private readonly value: string,
  ) {
    super();
  }

  override eq(other: BesideMarker): boolean {
    return this.first === other.first && this.all.length === other.all.length && this.value === other.value;
  }

  override toDOM(): Node {
    const { first, all } = this;
    const title = all.slice(0, listed).map((one) => `${hexOffset(one)}  ${one.bytes}  ${one.text}`);
    return h(
      "div",
      { class: "beside result", title: title.join("\n") },
      h("span", { class: "beside-offset" }, hexOffset(first)),
      h("span", { class: "beside-value" }, this.value),
      all.length > 1 && h("span", { class: "beside-more" }, `+${all.length - 1}`),
    );
  }
}

const setEncoding = StateEffect.define<string>();

/** Mirrors the state's way to show encodings in an editor. */
function encodingField(store: Store): [StateField<string>, Extension] {
  const field = StateField.define({
    create: () => store.state.encoding,
    update: (style, { effects }) => effects.find((effect) => effect.is(setEncoding))?.value ?? style,
  });
  const follower = ViewPlugin.define((view) => {
    const life = new AbortController();
    let shown = store.state.encoding;
    store.changes.watch(({ state }) => {
      if (state.encoding === shown) return;
      shown = state.encoding;
      view.dispatch({ effects: setEncoding.of(shown) });
    }, life.signal);
    return { destroy: () => life.abort() };
  });
  return [field, follower];
}

export function besideGutter(beside: Beside, store: Store): Extension {
  const [encoding, follower] = encodingField(store);
  const shown = (value: string, style: string) => (beside === "bytes" && value ? encodingText(value, style) : value);
  // The column is as wide as its widest entry anywhere, so that it holds still while scrolling.
  const width = EditorView.editorAttributes.compute([instructions.field, encoding], (state) => {
    const longest = instructions
      .all(state)
      .reduce((most, one) => (one[beside].length > most.length ? one[beside] : most), "");
    const widest = shown(longest, state.field(encoding)).length;
    return { style: `--beside-width: ${widest}ch`, "data-beside": widest ? beside : "none" };
  });
  const column = gutter({
    class: "beside-gutter",
    side: "after",
    lineMarker({ state }, line) {
      const all = instructions.within(state, line);
      return all[0] ? new BesideMarker(all[0], all, shown(all[0][beside], state.field(encoding))) : null;
    },
    lineMarkerChange: (update) =>
      instructions.changed(update) || update.startState.field(encoding) !== update.state.field(encoding),
  });
  return [instructions.field, encoding, follower, width, column];
}
