import { type Action, type Diagnostic, diagnosticCount, setDiagnostics } from "@codemirror/lint";
import type { EditorState, TransactionSpec } from "@codemirror/state";
import type { Pane, Problem, Repair } from "../engine/protocol.gen";
import { clamp } from "./editor";

/** A repair only fits the text that it was found in. */
function repairAction({ doc }: EditorState, { title, span, text }: Repair): Action {
  return {
    name: title,
    apply(view) {
      if (view.state.doc !== doc || view.state.readOnly) return;
      view.dispatch({ changes: { ...span, insert: text }, userEvent: "input.replace" });
      view.focus();
    },
  };
}

/** Underlines the problems of one pane. Each shows its message on hover, and F8 goes to the next. */
export function showProblems(state: EditorState, pane: Pane, problems: readonly Problem[]): TransactionSpec {
  const diagnostics = problems
    .filter((problem) => problem.pane === pane)
    .map(
      ({ span, severity, message, repair }): Diagnostic => ({
        ...clamp(state, span),
        severity: severity === "note" ? "info" : severity,
        message,
        actions: repair ? [repairAction(state, repair)] : [],
      }),
    );
  // The first call sets the editor up anew, which the first answer need not wait for.
  return diagnostics.length > 0 || diagnosticCount(state) > 0 ? setDiagnostics(state, diagnostics) : {};
}
