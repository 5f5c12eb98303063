// What stands under a failed check: why it failed, set against the nearest line of output.

import { type EditorState, Facet } from "@codemirror/state";
import { type EditorView, WidgetType } from "@codemirror/view";
import type { Failure, Span } from "../engine/protocol.gen";
import { h } from "../ui/dom";

/** Rewrites the failed check on a line of an editor. Without it, the editor offers no such button. */
export const acceptor = Facet.define<(view: EditorView, line: Span) => void>();

const longestQuote = 200;
/** In a longer line, this much is quoted ahead of the first difference. */
const lead = 40;

interface Piece {
  text: string;
  differs: boolean;
}

/** Cuts a part of a text at its differences. A difference may be empty, where the other side has more. */
function quote(read: (from: number, to: number) => string, whole: Span, differences: readonly Span[]): Piece[] {
  const isLong = whole.to - whole.from > longestQuote;
  const start = isLong ? Math.max(whole.from, (differences[0]?.from ?? 0) - lead) : whole.from;
  const end = Math.min(whole.to, start + longestQuote);
  const pieces: Piece[] = [];
  let at = start;
  const advance = (to: number, differs: boolean) => {
    const stop = Math.max(at, Math.min(to, end));
    pieces.push({ text: read(at, stop).replace(/[ \t]+/g, " "), differs });
    at = stop;
  };
  for (const { from, to } of differences.filter(({ from }) => from <= end)) {
    advance(from, false);
    advance(to, true);
  }
  advance(end, false);
  const first = pieces[0] as Piece;
  first.text = start > whole.from ? `…${first.text}` : first.text.trimStart();
  if (end < whole.to) pieces.push({ text: "…", differs: false });
  return pieces;
}

function searched({ firstLine, lastLine }: Failure): string {
  if (!firstLine) return "";
  return firstLine === lastLine ? `searched line ${firstLine}` : `searched lines ${firstLine}–${lastLine}`;
}

export class Reason extends WidgetType {
  /** All that is drawn. It holds no offsets, so that an edit elsewhere leaves the widget as it is. */
  private readonly content: {
    message: string;
    range: string;
    quotes: [label: string, pieces: Piece[]][];
    fields: readonly string[];
    acceptable: boolean;
  };

  constructor(failure: Failure, state: EditorState, output: string) {
    super();
    const { differences, fields, line } = failure;
    const sides = (side: "pattern" | "output") => differences.map((difference) => difference[side]);
    const expected = quote((from, to) => state.sliceDoc(from, to), failure.pattern, sides("pattern"));
    const actual = quote((from, to) => output.slice(from, to), failure.nearest, sides("output"));
    const quotes: [string, Piece[]][] = [];
    if (differences.length) quotes.push(["expected", expected]);
    if (line) quotes.push([`line ${line}`, actual]);
    const acceptable = failure.acceptable && !state.readOnly && state.facet(acceptor).length > 0;
    const message = failure.message.replace(/^\S+: /, "");
    this.content = { message, range: searched(failure), quotes, fields, acceptable };
  }

  override eq(other: Reason): boolean {
    return JSON.stringify(this.content) === JSON.stringify(other.content);
  }

  override toDOM(view: EditorView): HTMLElement {
    const { message, range, quotes, fields, acceptable } = this.content;
    const accept = () => view.state.facet(acceptor)[0]?.(view, view.state.doc.lineAt(view.posAtDOM(element)));
    const rows = quotes.flatMap(([label, pieces]) => [
      h("span", { class: "reason-label" }, label, " "),
      h("span", {}, ...pieces.map(({ text, differs }) => (differs ? h("mark", {}, text) : text))),
    ]);
    const element: HTMLElement = h(
      "div",
      { class: "check-reason result" },
      h("div", { class: "reason-head" }, message, " ", h("span", { class: "reason-label" }, range)),
      rows.length > 0 && h("div", { class: "reason-quotes" }, ...rows),
      ...fields.map((field) => h("div", { class: "reason-field" }, field)),
      acceptable && h("button", { class: "button outlined", onclick: accept }, "Accept the actual output"),
    );
    return element;
  }
}
