// Starts the page. web/playground/src/host.rs declares what the Yew application uses of `fieldlensHost`.

import { Box, upgradeBoxes } from "./box.js";
import * as drafts from "./drafts.js";
import { Engine } from "./engine.js";
import { messageOf } from "./error.js";
import * as files from "./files.js";
import * as frame from "./frame.js";
import * as history from "./history.js";
import { loadLater } from "./later.js";
import * as link from "./link.js";
import * as page from "./page.js";
import { rebase } from "./rebase.js";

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
  files.acceptDrops();
  addEventListener("resize", page.showStep);
  Object.assign(globalThis, {
    fieldlensHost: {
      ...drafts,
      ...frame,
      ...history,
      ...link,
      ...page,
      messageOf,
      download: files.download,
      rebase,
      chooseFile: files.choose,
      droppedFile: (event: DragEvent) => event.dataTransfer?.files[0],
      readFile: async (file?: File) => file && files.read(file, engine),
      ask: (channel: string, query: string) => engine.ask(channel, query),
      upgradeEditors: () => loadLater(asset("editor"), upgradeBoxes),
      createEditor: (parent: HTMLElement, onChange: (text: string) => void) => new Box(parent, onChange),
    },
  });
  const application: PageModule = await import(asset("page"));
  await application.default({ module_or_path: asset("pageWasm") });
  loading?.remove();
} catch (error) {
  if (loading) loading.textContent = `fieldlens could not start: ${messageOf(error)}.`;
}
