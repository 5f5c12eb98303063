import type { Flags, Input } from "../engine/protocol.gen";

/** Named texts, as links and drafts store them. docs/links.md lists the names. */
export type Fields = Readonly<Record<string, string | undefined>>;

/** Links leave out the fields that have these values, so they can never change. */
const defaults = {
  mode: "assemble",
  source: "",
  checks: "",
  mcpu: "gfx1100",
  mattr: "",
  mc: "",
  filecheck: "",
  errors: "",
  reading: "",
  encoding: "",
  line: "",
  panel: "",
};

/** All that the user has put into the page. A mode may add fields of its own. */
export type State = Readonly<typeof defaults> & Fields;

/** Fields that say where the user is looking. Changing them is not an edit, and runs nothing. */
const viewFields = new Set(["encoding", "line", "panel"]);

/** An opened file is kept under this prefix and its name. */
export const filePrefix = "file:";

/** Fills in the defaults, and makes line ends as the editors have them so that offsets agree. */
export function completeState(fields: Fields): State {
  const given = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value.replace(/\r\n?/g, "\n")]],
  );
  return { ...defaults, ...Object.fromEntries(given) };
}

export function withoutDefaults(state: State): Fields {
  return Object.fromEntries(Object.entries(state).filter(([name, value]) => value !== (defaults as Fields)[name]));
}

export function isFields(value: unknown): value is Fields {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  return Object.values(value).every((field) => typeof field === "string");
}

/** Reports whether two states differ at most in where the user is looking. */
export function sameContent(a: State, b: State): boolean {
  return Object.keys({ ...a, ...b }).every((name) => a[name] === b[name] || viewFields.has(name));
}

export function flagsOf({ mcpu, mattr, mc }: State): Flags {
  return { mcpu, mattr, mc };
}

export function inputOf(state: State): Input {
  const { mode, source, checks, filecheck, reading } = state;
  const files = Object.entries(state)
    .filter(([name, text]) => name.startsWith(filePrefix) && text !== undefined)
    .map(([name, text = ""]) => ({ name: name.slice(filePrefix.length), text }));
  return { mode, source, checks, filecheck, reading, flags: flagsOf(state), errors: state.errors === "1", files };
}

/** The reverse of inputOf, for an input without files. */
export function fieldsOf({ mode, source, checks, filecheck, flags, errors }: Input): Fields {
  return { mode, source, checks, filecheck, errors: errors ? "1" : "", ...(mode === "text" ? {} : flags) };
}
