// Stands in for these globals in the builds for Node: under Jest, jsdom takes the first two away and has its own `URL`.

export { URL } from "node:url";
export { TextDecoder, TextEncoder } from "node:util";
