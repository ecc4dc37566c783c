import type { Caller, Json } from "./caller.ts";
import type { Asked, Scripted } from "./model.ts";
import { BUG, FIX } from "./repositories.ts";

export const PARTS = [
  "router",
  "reproducer",
  "static-analysis",
  "report",
  "patch",
  "test-runner",
  "regression",
] as const;
export type Part = (typeof PARTS)[number];

/** The tool calls that a part makes, one a turn, and then its answer: JSON, or the text itself. */
export interface Lines {
  calls?: [tool: string, input: object][];
  answer?: object | string;
}

/** What differs from a hunt that goes well. A function may also answer for the model, with `{ status: 503 }`. */
export type Play = Partial<Record<Part, Lines | ((asked: Asked) => Lines | Scripted | Promise<Lines | Scripted>)>>;

export const LESSON = "A column was found by its position, and not by its heading.";

export const REPORT = {
  what_failed: "The importer takes the third column for the amount.",
  outcome: "C",
  solid_principle: "Open/closed",
  design_pattern: null,
  interfaces: [],
  split: { second_hop: false, how: "It is one line, and Suzuki's own." },
  tests: [BUG.failing_test],
};

const WELL: Record<Part, Lines> = {
  router: { answer: { outcome: "C", summary: "The importer crashes." } },
  reproducer: { answer: { command: BUG.failing_command, summary: "A test already shows it." } },
  "static-analysis": {
    calls: [["read_file", { path: BUG.source }]],
    answer: { summary: "The column is fixed.", places: [{ path: BUG.source, why: "It picks the column." }] },
  },
  report: { answer: REPORT },
  patch: { calls: [["edit_file", FIX]], answer: { summary: "It takes the last column." } },
  "test-runner": { answer: { summary: "Every test passes." } },
  regression: { answer: { summary: "Nothing else reads the column.", wrapper_lesson: LESSON } },
};

/** Who is asked; undefined for a call that is no part of the six repair stages. */
export const partOf = ({ system }: Asked): Part | undefined =>
  system.includes("Write the seven-point report")
    ? "report"
    : PARTS.find((part) => system.startsWith(`You are suzuki-${part},`));

export const bugOf = ({ user }: Asked): string => /"bug_id": "([^"]+)"/.exec(user)?.[1] ?? "";

/** What the tools have answered so far in this conversation. */
export const resultsOf = ({ body }: Asked): Json[] =>
  body.messages.filter(({ role }: Json) => role === "tool").map(({ content }: Json) => JSON.parse(content));

/** A script for `startModel`, with a play for each `bug_id`. Any other hunt fixes the bug of repositories.ts. */
export const huntScript =
  (plays: Record<string, Play> = {}, otherwise: (asked: Asked) => Scripted | Promise<Scripted> = () => "") =>
  async (asked: Asked): Promise<Scripted> => {
    const part = partOf(asked);
    if (!part) return otherwise(asked);
    const given = plays[bugOf(asked)]?.[part];
    const own = typeof given === "function" ? await given(asked) : given;
    if (typeof own === "string" || (own && ("status" in own || "message" in own))) return own;
    const { calls = [], answer } = { ...WELL[part], ...own };
    const turn = resultsOf(asked).length;
    const call = calls[turn];
    if (!call) return typeof answer === "string" ? answer : JSON.stringify(answer);
    const asFunction = { name: call[0], arguments: JSON.stringify(call[1]) };
    return { message: { content: null, tool_calls: [{ id: `call_${turn}`, type: "function", function: asFunction }] } };
  };

/** Files the planted bug, and gives its escalation's id. */
export async function escalate(server: Pick<Caller, "ok">, repo_path: string, bug_id: string, more: object = {}) {
  const metadata = { failing_command: BUG.failing_command, document_path: BUG.document_path };
  const request = {
    bug_id,
    repo_path,
    bug_description: `${BUG.description} Traceback in ${bug_id}.`,
    metadata,
    ...more,
  };
  return (await server.ok("POST", "/escalate", request)).escalations[0].id as string;
}
