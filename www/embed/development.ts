// `fieldlens/embed` under a dev server. Vite rewrites any .html file that it serves, and VitePress answers with its own.

import { define } from "./element.js";

define(() => new URL("./playground.htm", import.meta.url));
