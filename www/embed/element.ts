// <fieldlens-playground>: the playground in a frame, which keeps its styles, address and storage apart from the host's.

import { messageOf } from "../playground/error.js";

/** Attributes that the page takes as they are. */
const PARAMETERS = ["example", "view", "theme", "step", "kubernetes", "feature-gates", "runtime-config"];
const MAX_HEIGHT = 20_000;

// `all: initial` stops inherited styles. The host's own rules for the element, such as a margin, still win.
const STYLE = `
:host { all: initial; display: block; }
:host([hidden]) { display: none; }
div { height: 560px; }
iframe { display: block; width: 100%; height: 100%; border: 0; }
p { margin: 0; padding: 12px 16px; font: 14px/1.5 system-ui, sans-serif; color: #82071e; background: #ffebe9; }`;

async function download(source: string): Promise<string> {
  const response = await fetch(source);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.text();
}

/** Defines the element, where there are elements and it is not defined yet. `page` gives the playground's address. */
export function define(page: () => URL): void {
  if (typeof customElements === "undefined" || customElements.get("fieldlens-playground")) return;
  // jsdom has elements, and none of what this one needs.
  if (typeof CSSStyleSheet === "undefined" || !("replaceSync" in CSSStyleSheet.prototype)) return;
  // Unlike a style element, this needs no exception in the host's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);

  class Playground extends HTMLElement {
    static readonly observedAttributes = [...PARAMETERS, "readonly", "src", "base", "title"];

    readonly #box = document.createElement("div");
    readonly #observer = new IntersectionObserver((entries) => this.#onSight(entries), { rootMargin: "200px" });
    /** Ends with each load: its download, and its listener. */
    #session = new AbortController();

    constructor() {
      super();
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      root.append(this.#box);
    }

    connectedCallback(): void {
      this.#unload();
      this.#observer.observe(this);
    }

    disconnectedCallback(): void {
      this.#unload();
    }

    attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
      if (this.isConnected && before !== after) this.connectedCallback();
    }

    /** A frame is replaced and never sent elsewhere, which would add to the host's history. */
    #unload(): void {
      this.#observer.disconnect();
      this.#session.abort();
      this.#session = new AbortController();
      this.#box.replaceChildren();
    }

    #onSight(entries: IntersectionObserverEntry[]): void {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      this.#unload();
      const { signal } = this.#session;
      this.#load(signal).catch((error: unknown) => {
        if (signal.aborted) return;
        const what = this.getAttribute("src") ?? "the playground";
        const textContent = `fieldlens could not load ${what}: ${messageOf(error)}.`;
        this.#box.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent }));
        this.#box.style.height = "auto";
      });
    }

    #address(hasScenario: boolean): URL {
      const base = this.getAttribute("base");
      // In Next.js, the page's address is only a path.
      const url = base
        ? new URL("index.html", new URL(base.replace(/\/?$/, "/"), document.baseURI))
        : new URL(page().href, document.baseURI);
      if (!/^https?:$/.test(url.protocol)) throw new Error("it must be served over HTTP or HTTPS");
      url.searchParams.set("embed", "1");
      for (const name of PARAMETERS) {
        const value = this.getAttribute(name);
        if (value && !(name === "example" && hasScenario)) url.searchParams.set(name, value);
      }
      // Vue and React write a false property as the word.
      if (![null, "false"].includes(this.getAttribute("readonly"))) url.searchParams.set("readonly", "1");
      return url;
    }

    async #load(signal: AbortSignal): Promise<void> {
      // A script that is not deferred defines the element before the parser has reached its children.
      if (document.readyState === "loading") {
        await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
      }
      const source = this.getAttribute("src");
      const inline = this.querySelector('script[type="text/yaml"]') ?? this.querySelector("pre");
      const scenario = source ? await download(source) : (inline?.textContent ?? undefined);
      if (signal.aborted) return;
      const url = this.#address(scenario !== undefined);
      const title = this.title || "fieldlens playground";
      const frame = Object.assign(document.createElement("iframe"), { src: url.href, title, allow: "clipboard-write" });
      const onMessage = ({ source, origin, data }: MessageEvent<{ type?: unknown; height?: unknown } | null>) => {
        if (source !== frame.contentWindow || origin !== url.origin) return;
        if (data?.type === "fieldlens:ready" && scenario !== undefined) {
          frame.contentWindow?.postMessage({ type: "fieldlens:scenario", text: scenario }, url.origin);
        } else if (data?.type === "fieldlens:height" && typeof data.height === "number" && data.height > 0) {
          this.#box.style.height = `${Math.min(data.height, MAX_HEIGHT)}px`;
        }
      };
      addEventListener("message", onMessage, { signal });
      this.#box.style.removeProperty("height");
      this.#box.replaceChildren(frame);
    }
  }
  customElements.define("fieldlens-playground", Playground);
}
