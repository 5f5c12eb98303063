import { h, rove } from "./dom";

export interface Tab {
  id: string;
  content: (Node | string)[];
}

/** A row of tabs above one panel. */
export class Tabs {
  readonly list: HTMLElement;
  readonly panel = h("div", { role: "tabpanel", class: "tab-panel" });
  private buttons = new Map<string, HTMLElement>();

  /** `name` is unique in the page. */
  constructor(
    private readonly name: string,
    label: string,
    private readonly onChoose: (id: string) => void,
  ) {
    const onkeydown = (event: KeyboardEvent) => rove(event, [...this.buttons.values()], "row")?.click();
    this.list = h("div", { role: "tablist", class: "tabs", "aria-label": label, onkeydown });
    this.panel.id = `${name}-panel`;
  }

  setTabs(tabs: readonly Tab[]): void {
    this.buttons = new Map(
      tabs.map(({ id, content }) => {
        const attributes = { role: "tab", id: `${this.name}-tab-${id}`, "aria-controls": this.panel.id };
        return [id, h("button", { ...attributes, onclick: () => this.onChoose(id) }, ...content)];
      }),
    );
    this.list.replaceChildren(...this.buttons.values());
  }

  select(chosen: string): void {
    for (const [id, button] of this.buttons) {
      button.setAttribute("aria-selected", String(id === chosen));
      button.tabIndex = id === chosen ? 0 : -1;
    }
    this.panel.setAttribute("aria-labelledby", `${this.name}-tab-${chosen}`);
  }
}
