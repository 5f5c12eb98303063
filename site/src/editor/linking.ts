// The selected line lights what belongs to it elsewhere: a check, its match in the output, and the source behind that.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import type { App, Place, Selection } from "../app";
import type { Check, RunResponse, Span } from "../engine/protocol.gen";
import { clamp } from "./editor";

/** "line" lights the whole line; "search" is where a failed check looked, and "differs" what stood in its way. */
type Kind = "line" | "match" | "search" | "differs";

interface Light {
  place: Place;
  kind: Kind;
  span: Span;
}

/** Of a long CHECK-COUNT or a large macro, only this many parts are followed. */
const followed = 500;

/** An empty span counts if it lies within the other or at its ends. */
function overlap(a: Span, b: Span): boolean {
  return a.from === a.to || b.from === b.to ? a.from <= b.to && b.from <= a.to : a.from < b.to && b.from < a.to;
}

/** The output that a check matched, or that it came nearest to. */
function targetsOf({ failure, matches }: Check): Span[] {
  return failure?.line ? [failure.nearest] : matches.slice(0, followed);
}

/** Returns a test for spans that touch any of these. Most spans fail it at the first comparison. */
function touching(spans: readonly Span[]): (span: Span) => boolean {
  const all = { from: Math.min(...spans.map(({ from }) => from)), to: Math.max(...spans.map(({ to }) => to)) };
  return (span) => overlap(span, all) && spans.some((other) => overlap(span, other));
}

function lightsFor(run: RunResponse, { place, line }: Selection): Light[] {
  const checksPlace = run.inline ? "source" : "checks";
  const lights: Light[] = [];
  const light = (place: Place, kind: Kind, spans: readonly Span[]) => {
    for (const span of spans.slice(0, followed)) lights.push({ place, kind, span });
  };
  const sourceBehind = (output: readonly Span[]) => {
    const touches = touching(output);
    return run.instructions.filter((one) => touches(one.output)).map((one) => one.source);
  };

  const chosen = place === checksPlace ? run.checks.find((check) => overlap(check.span, line)) : undefined;
  if (chosen) {
    const { failure } = chosen;
    light("output", failure?.line && failure.differences.length ? "line" : "match", targetsOf(chosen));
    light("source", "line", sourceBehind(targetsOf(chosen)));
    if (!failure) return lights;
    light("output", "search", [failure.search]);
    light(
      "output",
      "differs",
      failure.differences.map(({ output }) => output),
    );
    return lights;
  }

  const made = place === "source" ? run.instructions.filter(({ source }) => overlap(source, line)) : [];
  const output = place === "output" ? [line] : made.slice(0, followed).map((one) => one.output);
  if (output.length === 0) return lights;
  const touches = touching(output);
  const checks = run.checks.filter((check) => targetsOf(check).some(touches));
  light("output", "line", output);
  if (place === "output") light("source", "line", sourceBehind(output));
  light(
    checksPlace,
    "line",
    checks.map(({ span }) => span),
  );
  light(
    "output",
    "match",
    checks.flatMap((check) => (check.failure ? [] : targetsOf(check).filter(touches))),
  );
  return lights;
}

const setLights = StateEffect.define<readonly Light[]>();

const lit = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, changes, state }) {
    const lights = effects.find((effect) => effect.is(setLights))?.value as readonly Light[] | undefined;
    if (!lights) return shown.map(changes);
    const ranges = lights.flatMap(({ kind, span }) => {
      const { from, to } = clamp(state, span);
      if (kind === "line") return Decoration.line({ class: "lit-line" }).range(state.doc.lineAt(from).from);
      return from < to ? Decoration.mark({ class: `lit-${kind}` }).range(from, to) : [];
    });
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Scrolls the editor alone. CodeMirror's own way would move the page around it too. */
function bringIntoView(view: EditorView, offset: number): void {
  const { top, bottom } = view.lineBlockAt(Math.min(offset, view.state.doc.length));
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 3;
}

/** Links an editor or a viewer, which shows `place`, with the others. */
export function linking(app: App, place: Place): Extension {
  const report = EditorView.updateListener.of(({ view, state, selectionSet, docChanged, focusChanged }) => {
    const leads = view.hasFocus || (docChanged && app.selection.value?.place === place);
    if (!leads || !(selectionSet || docChanged || focusChanged)) return;
    const { from, to } = state.doc.lineAt(state.selection.main.head);
    const last = app.selection.value;
    if (last?.place !== place || last.line.from !== from || last.line.to !== to) {
      app.selection.set({ place, line: { from, to } });
    }
  });

  const follow = ViewPlugin.define((view) => {
    const life = new AbortController();
    function draw(): void {
      if (life.signal.aborted || app.pending.value) return;
      const [run, selection] = [app.outcome.value?.run, app.selection.value];
      const lights = run && selection ? lightsFor(run, selection).filter((light) => light.place === place) : [];
      if (lights.length || view.state.field(lit).size) view.dispatch({ effects: setLights.of(lights) });
      if (lights[0] && selection?.place !== place) bringIntoView(view, lights[0].span.from);
    }
    // A view takes no changes while it is being made or updated.
    app.selection.watch(() => queueMicrotask(draw), life.signal);
    app.pending.watch(() => queueMicrotask(draw), life.signal);
    return {
      destroy() {
        life.abort();
        if (app.selection.value?.place === place) app.selection.set(undefined);
      },
    };
  });
  return [lit, report, follow];
}
