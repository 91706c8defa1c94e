// embed.js of the built site, which stands beside index.html.

import { define } from "./element.js";

define(() => new URL("./index.html", import.meta.url));
