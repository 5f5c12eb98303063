import type { App, Outcome } from "../app";

/** One tab of the lower part of the page. */
export interface Panel {
  /** Its name in links, and in a mode's list of panels. */
  id: string;
  label: string;
  /** Builds it when its tab is chosen, so a hidden panel costs nothing. `until` aborts when it is left. */
  mount(app: App, until: AbortSignal): HTMLElement;
  /** A number to show on its tab, unless 0. */
  count?(outcome: Outcome): number;
}
