import type { App } from "../app";
import { modeOf, modes } from "../modes";
import type { Mode } from "../modes/mode";
import { type State, sameContent } from "../state/state";
import { h } from "./dom";

/** The row of mode buttons. */
export function modeSwitch(app: App): HTMLElement {
  const { store } = app;
  let last: { from: State; to: State } | undefined;

  async function switchTo(mode: Mode): Promise<void> {
    const from = store.state;
    if (mode === modeOf(from)) return;
    // Straight back again restores the comments and labels that a conversion drops.
    const restored = last?.from.mode === mode.id && sameContent(last.to, from) ? last.from : undefined;
    const fields = restored ?? { ...from, mode: mode.id, ...(await mode.enter?.(from, app.currentOutcome, app)) };
    if (!sameContent(from, store.state)) return;
    const converted = !restored && fields.source !== from.source;
    store.replace(fields, `Switched to ${mode.label}${converted ? ", and converted the source" : ""}.`);
    last = { from, to: store.state };
  }

  const buttons = modes.map((mode) => {
    const button = h("button", { onclick: () => switchTo(mode).catch(app.notices.report) }, mode.label);
    store.changes.watch(({ state }) => {
      const current = mode === modeOf(state);
      button.setAttribute("aria-pressed", String(current));
      button.hidden = mode.hidden === true && !current;
    });
    return button;
  });
  return h("div", { class: "segments", role: "group", "aria-label": "Mode" }, ...buttons);
}
