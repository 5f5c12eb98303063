import { type ChangeDesc, type EditorState, StateEffect, StateField } from "@codemirror/state";

interface Placed<T> {
  items: readonly T[];
  /** The edits made since the items were found. */
  edits?: ChangeDesc;
}

/**
 * Results that belong to places in an editor's text. They follow edits until new ones come,
 * and cost nothing until a line on screen asks for its own.
 */
export class Overlay<T> {
  private readonly effect = StateEffect.define<readonly T[]>();
  /** Give this to the editor as an extension. */
  readonly field = StateField.define<Placed<T>>({
    create: () => ({ items: [] }),
    update: (placed, { effects, docChanged, changes }) => {
      for (const effect of effects) if (effect.is(this.effect)) return { items: effect.value };
      return docChanged ? { items: placed.items, edits: placed.edits?.composeDesc(changes) ?? changes.desc } : placed;
    },
  });

  constructor(private readonly offsetOf: (item: T) => number) {}

  /** Returns the effect that replaces the items. */
  set(items: readonly T[]): StateEffect<readonly T[]> {
    return this.effect.of(items.toSorted((a, b) => this.offsetOf(a) - this.offsetOf(b)));
  }

  all(state: EditorState): readonly T[] {
    return state.field(this.field).items;
  }

  /** Returns where an item now is. */
  place(state: EditorState, item: T): number {
    const { edits } = state.field(this.field);
    const offset = Math.min(this.offsetOf(item), edits?.length ?? state.doc.length);
    return edits ? edits.mapPos(offset, 1) : offset;
  }

  /** Returns the items that are now in a range, its end included. */
  within(state: EditorState, { from, to }: { from: number; to: number }): readonly T[] {
    return this.all(state).slice(this.firstAt(state, from), this.firstAt(state, to + 1));
  }

  changed({ startState, state }: { startState: EditorState; state: EditorState }): boolean {
    return startState.field(this.field) !== state.field(this.field);
  }

  private firstAt(state: EditorState, offset: number): number {
    const items = this.all(state);
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.place(state, items[middle] as T) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
