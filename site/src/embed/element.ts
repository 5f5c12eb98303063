// embed.js: the <wavecheck-example> element. It runs in other people's pages, so it stays small and
// leaves the work to frames from our own origin, which needs no CORS and keeps styles apart.

import type { Fields } from "../state/state";
import { hostedMark, type Report, type Setup } from "./messages";

const tagName = "wavecheck-example";
const site = new URL(".", (document.currentScript as HTMLScriptElement).src);
const valueAttributes = ["mode", "mcpu", "mattr", "mc", "filecheck", "reading", "gpu", "theme"];
const flagAttributes = ["readonly", "errors"];

const styles = new CSSStyleSheet();
styles.replaceSync(`
  :host(:not([hidden])) { display: block; margin: 1em 0 }
  iframe { display: block; width: 100%; height: 0; border: 0; border-radius: 6px; visibility: hidden }
  iframe.live { visibility: inherit }
  iframe.live ~ slot { display: none }
`);

let hub: Promise<Window | null> | undefined;

/** Returns a port to the page's one engine, which the first call starts. */
function connectToEngine(): MessagePort {
  hub ??= new Promise((resolve) => {
    const frame = document.createElement("iframe");
    frame.title = "wavecheck engine";
    frame.style.setProperty("display", "none", "important");
    frame.src = new URL("engine.html", site).href;
    frame.onload = () => resolve(frame.contentWindow);
    // Not in the body, which some documentation themes replace as the reader moves on.
    document.documentElement.append(frame);
  });
  const { port1, port2 } = new MessageChannel();
  hub.then((window) => window?.postMessage(null, site.origin, [port2]));
  return port1;
}

/** The closing tag's indentation is not part of the text. */
function textOf(block: Element | null | undefined): string {
  return (block?.textContent ?? "").replace(/\n[ \t]*$/, "");
}

class Example extends HTMLElement {
  static readonly observedAttributes = [...valueAttributes, ...flagAttributes];
  private readonly root = this.attachShadow({ mode: "open" });
  private frame: HTMLIFrameElement | undefined;
  private readonly sight = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.start(),
    { rootMargin: "200px" },
  );

  constructor() {
    super();
    const checks = document.createElement("slot");
    checks.name = "checks";
    this.root.adoptedStyleSheets = [styles];
    this.root.append(document.createElement("slot"), checks);
  }

  connectedCallback(): void {
    // Until the document is parsed, our children may be missing.
    if (document.readyState !== "loading") this.sight.observe(this);
    else document.addEventListener("DOMContentLoaded", () => this.sight.observe(this));
  }

  disconnectedCallback(): void {
    this.sight.disconnect();
    this.frame?.remove();
    this.frame = undefined;
  }

  attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
    if (this.frame && before !== after) this.start();
  }

  private fields(): Fields {
    const source = [...this.querySelectorAll("pre")].find((block) => !block.closest("[slot=checks]"));
    const given = (name: string) => this.hasAttribute(name);
    return {
      ...Object.fromEntries(valueAttributes.filter(given).map((name) => [name, this.getAttribute(name) ?? ""])),
      ...Object.fromEntries(flagAttributes.filter(given).map((name) => [name, "1"])),
      source: textOf(source),
      checks: textOf(this.querySelector("[slot=checks]")),
    };
  }

  private start(): void {
    this.disconnectedCallback();
    const frame = document.createElement("iframe");
    frame.title = this.title || "wavecheck example";
    frame.src = new URL(`embed.html${hostedMark}`, site).href;
    frame.onload = () => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }: MessageEvent<Report>) => frame === this.frame && this.receive(frame, data);
      const setup: Setup = { wavecheck: this.fields() };
      frame.contentWindow?.postMessage(setup, site.origin, [port2, connectToEngine()]);
    };
    this.frame = frame;
    this.root.prepend(frame);
  }

  /** The plain text stays until the frame has drawn itself, so it is still there if that never happens. */
  private receive(frame: HTMLIFrameElement, report: Report): void {
    if ("height" in report) {
      frame.style.height = `${report.height}px`;
      frame.className = "live";
    } else {
      this.dataset.verdict = report.verdict;
      this.dispatchEvent(new CustomEvent("wavecheck-verdict", { detail: report, bubbles: true, composed: true }));
    }
  }
}

if (!customElements.get(tagName)) customElements.define(tagName, Example);
