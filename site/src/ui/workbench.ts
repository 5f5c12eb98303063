import type { App, Outcome } from "../app";
import { messageOf, Superseded } from "../engine/engine";
import { modeOf } from "../modes";
import type { Mode, ModeView } from "../modes/mode";
import { h } from "./dom";

/** Shows the current mode's view, and has it evaluated after every edit. */
export function workbench(app: App): HTMLElement {
  const element = h("div", { class: "workbench" });
  let mounted: { mode: Mode; view: ModeView; life: AbortController } | undefined;
  let evaluations = 0;

  function mount(mode: Mode): ModeView {
    const hadFocus = element.contains(document.activeElement);
    mounted?.life.abort();
    app.outcome.set(undefined);
    const life = new AbortController();
    const view = mode.mount(app, life.signal);
    mounted = { mode, view, life };
    element.replaceChildren(view.element);
    if (hadFocus) view.element.querySelector<HTMLElement>(".cm-content")?.focus();
    return view;
  }

  async function evaluate(view: ModeView): Promise<void> {
    const evaluation = ++evaluations;
    const retry = { label: "Try again", run: () => mounted && evaluate(mounted.view) };
    app.pending.set(true);
    let outcome: Outcome;
    try {
      outcome = await view.evaluate(app.store.state);
      if (evaluation !== evaluations) return;
      app.notices.dismiss("engine");
      outcome.draw?.();
    } catch (error) {
      if (evaluation !== evaluations || error instanceof Superseded) return;
      outcome = { verdict: "error", summary: messageOf(error) };
      app.notices.show({ key: "engine", tone: "error", text: outcome.summary, action: retry });
      view.clear();
    }
    app.outcome.set(outcome);
    app.pending.set(false);
  }

  // The editors' own watchers come later, so the old view is gone before they hear of a new state.
  app.store.changes.watch((change) => {
    const mode = modeOf(change.state);
    if (mounted && change.cause === "view") return;
    evaluate(mounted?.mode === mode && change.cause === "edit" ? mounted.view : mount(mode));
  });
  app.pending.watch((pending) => document.body.classList.toggle("stale", pending));
  return element;
}
