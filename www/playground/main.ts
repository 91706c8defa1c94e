// Starts the page. web/playground/src/host.rs declares what the Yew application uses of `fieldlensHost`.

import * as drafts from "./drafts.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import { messageOf } from "./error.js";
import * as files from "./files.js";
import * as frame from "./frame.js";
import * as link from "./link.js";
import * as page from "./page.js";

interface PageModule {
  default(options: { module_or_path: string }): Promise<unknown>;
}

function asset(name: string): string {
  return new URL(document.getElementById("main")?.dataset[name] ?? "", location.href).href;
}

const loading = document.getElementById("loading");
try {
  page.restoreTheme();
  if (origin === "null") throw new Error("a sandboxed frame needs allow-same-origin");
  const engine = new Engine(asset("worker"), asset("engine"));
  const readFile = (file: File) => files.read(file, engine);
  Object.assign(globalThis, {
    fieldlensHost: {
      ...drafts,
      ...frame,
      ...link,
      ...page,
      messageOf,
      download: files.download,
      chooseFile: async () => {
        const file = await files.choose();
        return file && readFile(file);
      },
      ask: (channel: string, query: string) => engine.ask(channel, query),
      createEditor: (parent: HTMLElement, onChange: (text: string) => void, onError: (message: string) => void) =>
        new Editor(parent, { onChange, onError, readFile }),
    },
  });
  const application: PageModule = await import(asset("page"));
  await application.default({ module_or_path: asset("pageWasm") });
  loading?.remove();
} catch (error) {
  if (loading) loading.textContent = `fieldlens could not start: ${messageOf(error)}.`;
}
