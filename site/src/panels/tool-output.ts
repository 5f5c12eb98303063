// The panels that show what the tools print, exactly.

import { lineNumbers } from "@codemirror/view";
import { Viewer } from "../editor/editor";
import { linking } from "../editor/linking";
import { assemblySyntax, logSyntax } from "../editor/syntax";
import { h } from "../ui/dom";
import type { Panel } from "./panel";

export const outputPanel: Panel = {
  id: "output",
  label: "Output",
  mount(app, until) {
    const listing = new Viewer("Standard output", assemblySyntax, until, [lineNumbers(), linking(app, "output")]);
    const logBox = h("div", { class: "stream" });
    let log: Viewer | undefined;
    app.outcome.watch((outcome) => {
      const { output = "", log: messages = "" } = outcome?.run ?? {};
      listing.show(output);
      // With 2>&1 the messages are in the output already.
      logBox.hidden = output.startsWith(messages);
      if (!log && !logBox.hidden) {
        log = new Viewer("Standard error", logSyntax, until);
        logBox.append(log.view.dom);
      }
      log?.show(logBox.hidden ? "" : messages);
    }, until);
    return h("div", { class: "streams" }, h("div", { class: "stream" }, listing.view.dom), logBox);
  },
};

export const logPanel: Panel = {
  id: "log",
  label: "FileCheck log",
  mount(app, until) {
    const log = new Viewer("FileCheck’s standard error", logSyntax, until);
    const box = h("div", { class: "stream" }, log.view.dom);
    const empty = h("p", { class: "empty" });
    app.outcome.watch((outcome) => {
      const text = outcome?.run?.checkLog ?? "";
      log.show(text);
      box.hidden = !text;
      empty.hidden = !box.hidden;
      empty.textContent = outcome?.run?.checks.length
        ? "FileCheck printed nothing. Add --dump-input=always -v to its flags to see each match."
        : "FileCheck has not run.";
    }, until);
    return h("div", { class: "streams" }, box, empty);
  },
};
