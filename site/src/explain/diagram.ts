// An instruction's text, bytes and fields. Pointing at any part lights the others that belong to it.

import type { BitsResponse, Field } from "../engine/protocol.gen";
import { h, rove } from "../ui/dom";
import { encodingTokens } from "./encoding";

/** Makes several buttons one stop for the Tab key. */
function roving(group: HTMLElement, items: HTMLElement[]): HTMLElement {
  const enter = (chosen: EventTarget | null | undefined) => {
    for (const item of items) item.tabIndex = item === chosen ? 0 : -1;
  };
  enter(items[0]);
  group.addEventListener("keydown", (event) => rove(event, items, "row"));
  group.addEventListener("focusin", (event) => enter(event.target));
  return group;
}

const range = (high: number, low: number) => Array.from({ length: high - low + 1 }, (_, i) => high - i);

export class Diagram {
  readonly text: HTMLElement;
  readonly bytes: HTMLElement;
  readonly dwords: HTMLElement;
  /** The fields that each element shows a part of. */
  private readonly parts = new Map<HTMLElement, readonly Field[]>();

  constructor(
    private readonly bits: BitsResponse,
    encoding: string,
    private readonly flip: (bit: number) => void,
  ) {
    this.text = this.drawText();
    this.bytes = this.drawBytes(encoding);
    this.dwords = this.drawDwords();
  }

  private part(element: HTMLElement, fields: readonly Field[]): HTMLElement {
    this.parts.set(element, fields);
    for (const type of ["pointerenter", "focusin"]) element.addEventListener(type, () => this.light(fields, element));
    for (const type of ["pointerleave", "focusout"]) element.addEventListener(type, () => this.light([]));
    return element;
  }

  private light(fields: readonly Field[], origin?: HTMLElement): void {
    for (const [element, own] of this.parts) {
      // Operands share fields such as neg, and bytes share wide ones, but one does not light its neighbours.
      const neighbour = element !== origin && element.parentElement === origin?.parentElement && !element.dataset.field;
      element.classList.toggle("lit", !neighbour && own.some((field) => fields.includes(field)));
    }
  }

  private drawText(): HTMLElement {
    const { text, fields } = this.bits;
    const ends = fields.flatMap(({ operands }) => operands.flatMap(({ from, to }) => [from, to]));
    const cuts = [...new Set([0, text.length, ...ends])].sort((a, b) => a - b);
    const buttons: HTMLElement[] = [];
    const pieces = cuts.slice(1).map((to, i) => {
      const from = cuts[i] ?? 0;
      const set = fields.filter(({ operands }) => operands.some((span) => span.from <= from && to <= span.to));
      if (set.length === 0) return text.slice(from, to);
      const title = `Sets ${set.map(({ name }) => name).join(", ")}`;
      const onclick = () => this.dwords.querySelector(".lit")?.scrollIntoView({ block: "nearest" });
      const button = this.part(h("button", { class: "operand", title, onclick }, text.slice(from, to)), set);
      buttons.push(button);
      return button;
    });
    return roving(h("div", { class: "bits-text", role: "toolbar", "aria-label": "Operands" }, ...pieces), buttons);
  }

  private drawBytes(encoding: string): HTMLElement {
    const tokens = encodingTokens(this.bits.bytes, encoding).map(({ text, byte }) => {
      if (byte === undefined) return text;
      const touches = ({ pieces }: Field) => pieces.some(({ high, low }) => low >> 3 <= byte && byte <= high >> 3);
      return this.part(h("span", { class: "byte", title: `Byte ${byte}` }, text), this.bits.fields.filter(touches));
    });
    return h("div", { class: "bits-bytes" }, ...tokens);
  }

  private drawDwords(): HTMLElement {
    const code = this.bits.bytes.split(" ").map((byte) => Number.parseInt(byte, 16));
    const rows = Array.from({ length: code.length / 4 }, (_, dword) => {
      const [top, bottom] = [32 * dword + 31, 32 * dword];
      const boxes = this.bits.fields
        .flatMap((field) =>
          field.pieces.map(({ high, low }) => ({ field, high: Math.min(high, top), low: Math.max(low, bottom) })),
        )
        .filter(({ high, low }) => high >= low)
        .sort((a, b) => b.low - a.low)
        .map(({ field, high, low }) => this.drawField(field, high, low, code));
      return h("div", { class: "dword", role: "group", "aria-label": `Dword ${dword}` }, ...boxes);
    });
    const element = h("div", { class: "dwords", role: "toolbar", "aria-label": "Bits. Press one to flip it" }, ...rows);
    return roving(element, [...element.querySelectorAll<HTMLElement>(".bit")]);
  }

  private drawField(field: Field, high: number, low: number, code: readonly number[]): HTMLElement {
    const { name, position, value, meaning, operands } = field;
    const cells = range(high, low).map((bit) => {
      const digit = String(((code[bit >> 3] ?? 0) >> (bit & 7)) & 1);
      const lost = this.bits.lost.includes(bit);
      const label = `${digit}, bit ${bit}, ${name}${lost ? ", lost in the text" : ""}`;
      const attributes = { class: "bit", "data-bit": bit, "data-digit": digit, "data-lost": lost, "aria-label": label };
      return h("button", { ...attributes, onclick: () => this.flip(bit) }, digit);
    });
    const title = `${name}, ${position.match(/[:,]/) ? "bits" : "bit"} ${position} = ${value}: ${meaning}`;
    const box = h(
      "div",
      {
        class: "field",
        "data-field": name,
        "data-written": operands.length > 0,
        role: "group",
        "aria-label": title,
        title,
      },
      h("div", { class: "field-range" }, h("span", {}, String(high)), high > low && h("span", {}, String(low))),
      h("div", { class: "field-bits" }, ...cells),
      h("div", { class: "field-name" }, name, position.match(/[:,]/) !== null && h("span", {}, ` ${value}`)),
      h("div", { class: "field-meaning" }, meaning),
    );
    box.style.flexGrow = String(cells.length);
    return this.part(box, [field]);
  }
}
