// Colouring goes line by line and only for the lines on screen, so a text's size does not matter.

import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin } from "@codemirror/view";

type Token =
  | "comment"
  | "keyword"
  | "mnemonic"
  | "register"
  | "number"
  | "string"
  | "label"
  | "variable"
  | "added"
  | "removed"
  | "byte";

/** Patterns without capturing groups, tried in order. A match is coloured, or split further by a syntax. */
export type Syntax = readonly (readonly [RegExp, Token | Syntax | null])[];

const directive = /\b[A-Z][A-Za-z0-9_-]*(?:\{LITERAL\})?:/;
const number = /\b(?:0[xX][\da-fA-F]+|0[bB][01]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)\b/;
const register =
  /\b(?:(?:[vsa]|ttmp)(?:\d+(?:\.[lh])?\b|\[\d+(?::\d+)?\])|(?:(?:vcc|exec|flat_scratch)(?:_lo|_hi)?|m0|scc|null|off|src_\w+)\b)/;

const patternSyntax: Syntax = [
  [new RegExp(`^${directive.source}`), "keyword"],
  [/\{\{.*?\}\}+/, "string"],
  [/\[\[(?!\[).*?\]\]+/, "variable"],
];

export const checksSyntax: Syntax = [
  [/\b(?:COM|RUN):.*/, "comment"],
  [new RegExp(`${directive.source}.*`), patternSyntax],
  [/\S+/, "comment"],
];

/** A comment that holds a check is coloured as one. */
const commentSyntax: Syntax = [[/^\W+/, "comment"], ...checksSyntax];

export const assemblySyntax: Syntax = [
  [/(?:;|\/\/|^\s*#).*/, commentSyntax],
  [/\/\*.*?(?:\*\/|$)/, "comment"],
  [/"(?:[^"\\]|\\.)*"?/, "string"],
  [/^\s*[\w.$]+:(?!:)/, "label"],
  [/^\s*\.\w+/, "keyword"],
  [/(?:^|::)\s*[a-zA-Z_]\w*/, "mnemonic"],
  [register, "register"],
  [/\\[\w@]+/, "variable"],
  [/[a-zA-Z_.$][\w.$]*/, null],
  [number, "number"],
];

export const bytesSyntax: Syntax = [
  [/#.*/, commentSyntax],
  [/\b0[xX][\da-fA-F]{1,2}\b,?/, "byte"],
];

export const logSyntax: Syntax = [
  [/\berror:/, "variable"],
  [/\b(?:note|warning|remark):/, "keyword"],
];

export const patchSyntax: Syntax = [
  [/^(?:> ?)*(?:@@|diff |--- |\+\+\+ ).*/, "keyword"],
  [/^(?:> ?)*\+.*/, "added"],
  [/^(?:> ?)*-.*/, "removed"],
];

/** Colouring stops here in a very long line. */
const longestLine = 2000;
const combined = new WeakMap<Syntax, RegExp>();

function colour(builder: RangeSetBuilder<Decoration>, syntax: Syntax, text: string, offset: number): void {
  const pattern = combined.get(syntax) ?? new RegExp(syntax.map(([rule]) => `(${rule.source})`).join("|"), "g");
  combined.set(syntax, pattern);
  for (const match of text.matchAll(pattern)) {
    const token = syntax.find((_, i) => match[i + 1] !== undefined)?.[1];
    const from = offset + match.index;
    if (typeof token === "string") builder.add(from, from + match[0].length, Decoration.mark({ class: `t-${token}` }));
    else if (token) colour(builder, token, match[0], from);
  }
}

function colourVisible({ state: { doc }, viewport }: EditorView, syntax: Syntax): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  for (let at = viewport.from; at <= viewport.to; ) {
    const line = doc.lineAt(at);
    colour(builder, syntax, line.text.slice(0, longestLine), line.from);
    at = line.to + 1;
  }
  return builder.finish();
}

export function colouring(syntax: Syntax): Extension {
  if (syntax.length === 0) return [];
  return ViewPlugin.define(
    (view) => ({
      decorations: colourVisible(view, syntax),
      update(update) {
        if (update.docChanged || update.viewportChanged) this.decorations = colourVisible(view, syntax);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
