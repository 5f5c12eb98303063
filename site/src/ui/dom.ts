type Attribute = string | number | boolean | undefined | ((event: never) => unknown);
type Child = Node | string | false | undefined;

/**
 * Makes an element. A function named like `onclick` is a listener; false and undefined leave an
 * attribute or a child out. Strings only ever become text, never markup.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, Attribute> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (tag === "button") element.setAttribute("type", "button");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** Moves the focus among items for an arrow key, Home or End. It returns the item, or undefined for another key. */
export function rove(event: KeyboardEvent, items: HTMLElement[], axis: "row" | "column"): HTMLElement | undefined {
  const at = items.indexOf(document.activeElement as HTMLElement);
  const [back, on] = axis === "row" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  const index = { [back]: at - 1, [on]: at + 1, Home: 0, End: -1 }[event.key];
  if (index === undefined) return undefined;
  event.preventDefault();
  const item = items.at(index % items.length);
  item?.focus();
  return item;
}

/** Waits until what has been drawn so far is on screen. A hidden page paints nothing, so that wait has an end. */
export function afterPaint(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 200);
  });
}
