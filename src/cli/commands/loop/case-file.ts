import Papa from "papaparse";
import { jsonDigest } from "../../../shared/core/digest.ts";
import { messageOf } from "../../../shared/core/refusal.ts";
import { CaseImport } from "../../../shared/loop/contracts/case.ts";

export interface CaseFileOptions {
  /** The column or key that holds the input, where it has none of the usual names. */
  input?: string;
  expected?: string;
  /** A model judge can grade a case that has no labels. */
  unlabelled?: boolean;
  /** The prompt template's. Columns or keys of these names make up the input. */
  variables?: string[];
}

interface Row {
  place: string;
  fields: [name: string, value: unknown][];
}

const INPUTS = ["input", "question", "prompt", "text", "messages", "vars"];
const LABELS = ["expected", "expected_output", "label", "answer", "target", "ideal"];
const FLAGS = new Map([
  ...["true", "yes", "y", "x", "1"].map((word) => [word, true] as const),
  ...["false", "no", "n", "0"].map((word) => [word, false] as const),
]);

const keyOf = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");

/** Cases copied from a chat come in a code fence. The lines keep their numbers. */
const unfenced = (text: string): string =>
  /^\s*```/.test(text)
    ? text
        .replace(/```.*/, "")
        .trimEnd()
        .replace(/\n```$/, "")
    : text;

function rowOf(value: unknown, place: string): Row {
  if (typeof value !== "object" || value === null) throw new Error(`${place}: expected an object.`);
  return { place, fields: Object.entries(value) };
}

function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${place}: ${messageOf(error)}`);
  }
}

/** A list, `{cases: […]}`, or one object on each line. */
function jsonRows(text: string): Row[] {
  const lines = text.split("\n").map((line, index) => ({ line: line.trim(), place: `line ${index + 1}` }));
  const [first, ...rest] = lines.filter(({ line }) => line !== "");
  if (first?.line.startsWith("{") && first.line.endsWith("}") && rest[0]?.line.startsWith("{")) {
    return [first, ...rest].map(({ line, place }) => rowOf(parseJson(line, place), place));
  }
  const whole = parseJson(text, "not JSON");
  return [Object(whole).cases ?? whole].flat().map((value, index) => rowOf(value, `case ${index + 1}`));
}

/** The header is the first row that names the columns, whatever the delimiter and whatever stands above it. */
function tableRows(text: string, inputs: string[], labels: string[] | null): Row[] {
  const names = (cells: string[], wanted: string[]): boolean => cells.some((cell) => wanted.includes(keyOf(cell)));
  for (const delimiter of [",", ";", "\t", "|"]) {
    const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
    const at = data.findIndex((cells) => names(cells, inputs) && (!labels || names(cells, labels)));
    const header = data[at];
    if (!header) continue;
    const broken = errors.find(({ row = 0 }) => row >= at);
    if (broken) throw new Error(`row ${(broken.row ?? 0) + 1}: ${broken.message}.`);
    return data.flatMap((untrimmed, index): Row[] => {
      const cells = untrimmed.map((cell) => cell.trim());
      const repeatsHeader = cells.join() === header.map((cell) => cell.trim()).join();
      if (index <= at || repeatsHeader || !cells.some(Boolean)) return [];
      const place = `row ${index + 1}`;
      if (cells.slice(header.length).some(Boolean)) {
        throw new Error(`${place}: it has more cells than the header. Quote any text that holds the delimiter.`);
      }
      return [{ place, fields: header.map((name, column) => [name, cells[column] || undefined]) }];
    });
  }
  const wanted = [inputs, labels].flatMap((list) => (list ? `one called ${list.join(" or ")}` : []));
  throw new Error(`no row names the columns: ${wanted.join(", and ")}. Name yours with --input and --expected.`);
}

async function caseOf(
  { place, fields }: Row,
  inputs: string[],
  labels: string[],
  { unlabelled, variables }: { unlabelled: boolean; variables: string[] },
): Promise<CaseImport> {
  function field(names: string[]): unknown {
    const name = names.find((wanted) => fields.some(([key]) => keyOf(key) === wanted));
    const found = fields.filter(([key]) => keyOf(key) === name);
    if (found.length > 1) throw new Error(`${place}: two columns are called ${name}.`);
    return found[0]?.[1] ?? undefined;
  }
  const [whole, expected, critical] = [field(inputs), field(labels), field(["critical"])];
  // An empty cell is an empty value, and a column that is not there a missing one.
  const present = variables.filter((name) => fields.some(([key]) => keyOf(key) === keyOf(name)));
  const spread = present.some((name) => name !== "input") && typeof whole !== "object";
  const input = spread ? Object.fromEntries(present.map((name) => [name, field([keyOf(name)]) ?? ""])) : whole;
  if (expected === undefined && !unlabelled) throw new Error(`${place}: it has no ${labels[0]}.`);
  const { data, error } = CaseImport.safeParse({
    // From the input and not the row's number, so that a second file does not overwrite the first.
    id: field(["id", "case_id"]) ?? `case_${(await jsonDigest(input ?? null)).slice(0, 16)}`,
    input,
    expected,
    identity: field(["identity"]),
    slice: field(["slice"]),
    critical: typeof critical === "object" ? critical : (FLAGS.get(String(critical).toLowerCase()) ?? critical),
  });
  if (data) return data;
  throw new Error(`${place}: ${error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; ")}.`);
}

/** The cases in JSON, JSON Lines or a table. Throws, naming the place, on anything that it would have to guess. */
export async function readCases(file: string, options: CaseFileOptions = {}): Promise<CaseImport[]> {
  const text = unfenced(file.replace(/\r\n?/g, "\n"));
  // No line of JSON begins so. A row of a table may, and keeps it.
  const json = text.replace(/^(?:#|\/\/).*/gm, "");
  const inputs = options.input === undefined ? INPUTS : [keyOf(options.input)];
  const labels = options.expected === undefined ? LABELS : [keyOf(options.expected)];
  const { unlabelled = false } = options;
  const variables = options.input === undefined ? (options.variables ?? []) : [];
  const required = unlabelled && options.expected === undefined ? null : labels;
  const rows = /^\s*(?:\{|\[\s*[{\]])/.test(json)
    ? jsonRows(json)
    : tableRows(text, [...new Set([...inputs, ...variables.map(keyOf)])], required);
  const cases = new Map<string, { place: string; labelled: CaseImport }>();
  for (const row of rows) {
    const labelled = await caseOf(row, inputs, labels, { unlabelled, variables });
    const twin = cases.get(labelled.id);
    if (twin && JSON.stringify(twin.labelled) !== JSON.stringify(labelled)) {
      throw new Error(`${row.place}: it has the id or the input of ${twin.place}, and differs from it.`);
    }
    cases.set(labelled.id, { place: row.place, labelled });
  }
  if (cases.size === 0) throw new Error("it holds no cases.");
  return [...cases.values()].map(({ labelled }) => labelled);
}
