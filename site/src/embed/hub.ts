// The hidden frame that holds the one engine for all the examples on a page.

import { LocalEngine } from "../engine/local";
import { serveEngine } from "../engine/remote";

const engine = new LocalEngine();

addEventListener("message", ({ source, ports: [port] }) => {
  if (source === parent && port) serveEngine(engine, port);
});
