// `fieldlens/embed`. A bundler copies the one file that a `new URL` names and no others, so the page is all in one.

import { define } from "./element.js";

define(() => new URL("./playground.html", import.meta.url));
