// The Test file mode: a whole lit test on the left, its RUN lines on the right.

import type { App } from "../app";
import { checkMarks, showChecks } from "../editor/check-marks";
import { fieldEditor } from "../editor/editor";
import { linking } from "../editor/linking";
import { assemblySyntax } from "../editor/syntax";
import { showProblems } from "../editor/underlines";
import type { RunTestResponse, TestInput } from "../engine/protocol.gen";
import { type Fields, fieldsOf, inputOf, type State, sameContent } from "../state/state";
import { h } from "../ui/dom";
import { pane } from "../ui/pane";
import { updateButton } from "../ui/rewrite";
import type { Mode, ModeView } from "./mode";
import { outputPrefix, RunList } from "./run-list";

/** Returns the number in a field, or 0. Links may hold anything. */
const numberIn = (text = "") => (/^\d{1,9}$/.test(text) ? Number(text) : 0);

function testOf(state: State): TestInput {
  const outputs = Object.entries(state)
    .filter(([name]) => name.startsWith(outputPrefix))
    .map(([name, text = ""]) => ({ run: numberIn(name.slice(outputPrefix.length)), text }));
  const { source, files } = inputOf(state);
  return { name: state.name ?? "", source, selected: numberIn(state.run), outputs, files };
}

/** A button that turns the work into another mode's. */
function convertButton(app: App, label: string, title: string, convert: (state: State) => Promise<[Fields, string]>) {
  async function start(): Promise<void> {
    const { state } = app.store;
    const [fields, description] = await convert(state);
    if (sameContent(state, app.store.state)) app.store.replace(fields, description);
  }
  const onclick = () => start().catch(app.notices.report);
  return h("button", { class: "button outlined", title, onclick }, label);
}

function splitButton(app: App): HTMLElement {
  return convertButton(app, "Split", "Open the selected RUN line as a source and its checks", async (state) => {
    const { input, refusal } = await app.engine.call("split", { test: testOf(state) });
    if (refusal) throw new Error(`The test cannot be split: ${refusal}.`);
    return [fieldsOf(input), "Split the test into its source and checks."];
  });
}

export function mergeButton(app: App): HTMLElement {
  const button = convertButton(app, "Merge", "Make one test file of the source and the checks", async (state) => {
    const { test, refusal } = await app.engine.call("merge", { input: inputOf(state) });
    if (refusal) throw new Error(`No test file can be made: ${refusal}.`);
    return [{ mode: "test", name: test.name, source: test.text }, "Merged the source and the checks into a test."];
  });
  button.classList.add("wide-only");
  return button;
}

function mount(app: App, until: AbortSignal): ModeView {
  const editor = fieldEditor(app, until, {
    field: "source",
    label: "Source",
    syntax: assemblySyntax,
    placeholder: "A lit test, such as\n// RUN: llvm-mc -triple=amdgcn -mcpu=gfx1100 %s | FileCheck %s",
    extensions: [checkMarks, linking(app, "source")],
  });
  const update = updateButton(app, {
    field: "source",
    editor,
    choices: { unique: "Drop repeated cases", sort: "Sort the cases" },
    async ask(state, chosen) {
      const request = { test: testOf(state), unique: chosen.has("unique"), sort: chosen.has("sort") };
      return (await app.engine.call("updateTest", request, "update")).rewrite;
    },
  });
  const name = h("span", { class: "pane-title" }, app.store.state.name ?? "");
  const runs = new RunList(app, until);

  function draw(answer: RunTestResponse | undefined): void {
    const { problems = [], checks = [], output = "" } = answer?.run ?? {};
    editor.dispatch(showProblems(editor.state, "source", problems), showChecks(checks, output));
    runs.show(answer?.lines ?? [], answer?.selected ?? 0);
  }

  return {
    element: h(
      "div",
      { class: "panes" },
      pane("Source", [name, update], editor.dom),
      pane("RUN lines", [h("span", { class: "pane-title" }), splitButton(app)], runs.element),
    ),
    clear: () => draw(undefined),
    async evaluate(state) {
      const test = testOf(state);
      const answer = await app.engine.call("runTest", { test }, "evaluate");
      const script = async () => (await app.engine.call("litScript", { test })).script;
      const { run } = answer;
      const { verdict, summary, command, notes } = run;
      return { verdict, summary, command, notes, run, script, draw: () => draw(answer) };
    },
  };
}

export const testMode: Mode = {
  id: "test",
  label: "Test file",
  hasTarget: false,
  panels: ["output", "bits", "gpus", "problems", "log"],
  mount,
  async enter(from, _outcome, { engine }) {
    if (from.mode === "log" || from.mode === "patch") return {};
    // What cannot be merged comes along as it is, so switching back loses nothing.
    const { test, refusal } = await engine.call("merge", { input: inputOf(from) });
    if (refusal || test.text === from.source) return {};
    return { name: test.name, source: test.text, checks: "", run: undefined, line: "" };
  },
  async share({ store, engine }, link, site) {
    const { markdown, test, snippet } = await engine.call("shareTest", { test: testOf(store.state), link, site });
    const embedHint = "A live example for a web page. Pasted output is not in it, but is in the iframe form.";
    return [
      { label: "Bug report", hint: "Markdown for an issue or a review.", text: markdown, fileName: "report.md" },
      { label: "Test file", hint: "The test as it stands.", text: test.text, fileName: test.name },
      { label: "Embed", hint: embedHint, text: snippet },
    ];
  },
};
