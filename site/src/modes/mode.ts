import type { App, Outcome } from "../app";
import type { Fields, State } from "../state/state";

/** One way of reading the source. It fills the upper part of the page. */
export interface Mode {
  /** Its name in links. */
  id: string;
  label: string;
  /** It has a button only while it is the current mode, as it is reached by pasting or opening. */
  hidden?: boolean;
  /** The GPU controls apply to it. */
  hasTarget: boolean;
  /** The ids of its lower panels. With none, the view has the whole height. */
  panels: readonly string[];
  /** Builds the view. `until` aborts when the view is taken away. */
  mount(app: App, until: AbortSignal): ModeView;
  /** Returns the fields to change when the user switches here from another mode. */
  enter?(from: State, outcome: Outcome | undefined, app: App): Fields | Promise<Fields>;
  /** Returns what Share offers besides the link. `site` is the address of the site's folder. */
  share(app: App, link: string, site: string): Promise<Shared[]>;
}

export interface ModeView {
  element: HTMLElement;
  /** Asks the engine, in the lane "evaluate". */
  evaluate(state: State): Promise<Outcome>;
  /** Removes what the last outcome drew, when no new one can be had. */
  clear(): void;
}

/** One form in which the work can be passed on. */
export interface Shared {
  label: string;
  /** What it is for, or why the text is empty. */
  hint: string;
  text: string;
  /** If set, it can be saved under this name. */
  fileName?: string;
}
