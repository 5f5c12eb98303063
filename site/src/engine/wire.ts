/** A response as it crosses from the engine. internal/playground/wire describes the two parts. */
export interface Packed {
  numbers: Uint8Array<ArrayBuffer>;
  text: Uint8Array<ArrayBuffer>;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reads the values of a response in turn. */
export class Reader {
  private numberAt = 0;
  private textAt = 0;
  /** All the strings, if each byte is one character. Slicing is far quicker than decoding each. */
  private readonly decoded: string | undefined;

  constructor(private readonly packed: Packed) {
    const decoded = decoder.decode(packed.text);
    this.decoded = decoded.length === packed.text.length ? decoded : undefined;
  }

  int(): number {
    const { numbers } = this.packed;
    let byte = numbers[this.numberAt++] ?? 0;
    const negative = byte & 1;
    let magnitude = (byte & 0x7f) >> 1;
    for (let weight = 64; byte >= 0x80; weight *= 128) {
      byte = numbers[this.numberAt++] ?? 0;
      magnitude += (byte & 0x7f) * weight;
    }
    return negative ? -magnitude - 1 : magnitude;
  }

  bool(): boolean {
    return this.int() !== 0;
  }

  string(): string {
    const start = this.textAt;
    this.textAt += this.int();
    return this.decoded?.slice(start, this.textAt) ?? decoder.decode(this.packed.text.subarray(start, this.textAt));
  }

  list<T>(read: () => T): T[] {
    const items: T[] = [];
    for (let count = this.int(); count > 0; count--) items.push(read());
    return items;
  }
}
