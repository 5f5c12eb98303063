import { h } from "./dom";

/** A boundary that can be moved. Its place is a percentage, kept in a property of the style sheet. */
interface Boundary {
  label: string;
  property: string;
  orientation: "vertical" | "horizontal";
  /** Where the style sheet has it, until it is moved. */
  usual(): number;
}

const [least, most, step] = [15, 85, 5];
const storageKey = ({ property }: Boundary) => `wavecheck:layout${property}`;

function stored(boundary: Boundary): number | undefined {
  try {
    return Number(localStorage.getItem(storageKey(boundary))) || undefined;
  } catch {
    return undefined;
  }
}

function store(boundary: Boundary, percent: number | undefined): void {
  try {
    if (percent === undefined) localStorage.removeItem(storageKey(boundary));
    else localStorage.setItem(storageKey(boundary), String(percent));
  } catch {
    // The size then lasts until the page is left.
  }
}

/** `whole` gives the element that the boundary divides. */
function splitter(boundary: Boundary, whole: () => Element | null): HTMLElement {
  const { label, property, orientation } = boundary;
  const { style } = document.documentElement;
  const element = h("div", {
    class: "splitter",
    role: "separator",
    tabindex: 0,
    "aria-label": label,
    "aria-orientation": orientation,
    "aria-valuemin": least,
    "aria-valuemax": most,
  });
  let percent: number | undefined;

  function place(wanted: number | undefined): void {
    percent = wanted === undefined ? undefined : Math.min(most, Math.max(least, wanted));
    style.setProperty(property, percent === undefined ? null : `${percent}%`);
    element.setAttribute("aria-valuenow", String(Math.round(percent ?? boundary.usual())));
  }
  function settle(wanted: number | undefined): void {
    place(wanted);
    store(boundary, percent);
  }

  element.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const box = element.hasPointerCapture(pointerId) && whole()?.getBoundingClientRect();
    if (!box) return;
    place(100 * (orientation === "vertical" ? (clientX - box.left) / box.width : (clientY - box.top) / box.height));
  });
  element.addEventListener("lostpointercapture", () => settle(percent));
  element.addEventListener("dblclick", () => settle(undefined));
  element.addEventListener("keydown", (event) => {
    const now = percent ?? boundary.usual();
    const [back, on] = orientation === "vertical" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const moves = { [back]: now - step, [on]: now + step, Home: least, End: most, Enter: undefined };
    if (!(event.key in moves)) return;
    event.preventDefault();
    settle(moves[event.key]);
  });
  place(Number.parseFloat(style.getPropertyValue(property)) || stored(boundary));
  return element;
}

/** Makes the two panes of a view resizable, if it has them. */
export function splitPanes(view: Element): void {
  const panes = view.matches(".panes") ? view : view.querySelector(".panes");
  const boundary: Boundary = { label: "Pane widths", property: "--split", orientation: "vertical", usual: () => 55 };
  panes?.firstElementChild?.after(splitter(boundary, () => panes));
}

/** Makes the lower part of the page resizable. */
export function splitDock(dock: HTMLElement): HTMLElement {
  const usual = () => (matchMedia("(max-width: 760px)").matches ? 72 : 64);
  const boundary: Boundary = { label: "Pane heights", property: "--dock-top", orientation: "horizontal", usual };
  dock.prepend(splitter(boundary, () => dock.parentElement));
  return dock;
}
