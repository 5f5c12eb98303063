import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorState, TransactionSpec } from "@codemirror/state";
import type { Pane, Problem } from "../engine/protocol.gen";
import { clamp } from "./editor";

/** Underlines the problems of one pane. Each shows its message on hover, and F8 goes to the next. */
export function showProblems(state: EditorState, pane: Pane, problems: readonly Problem[]): TransactionSpec {
  const diagnostics = problems
    .filter((problem) => problem.pane === pane)
    .map(
      ({ span, severity, message }): Diagnostic => ({
        ...clamp(state, span),
        severity: severity === "note" ? "info" : severity,
        message,
      }),
    );
  return setDiagnostics(state, diagnostics);
}
