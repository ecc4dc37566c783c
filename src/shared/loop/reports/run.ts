import { html } from "hono/html";
import type { Check } from "../../core/verdict.ts";
import { fieldName, spaced } from "../contracts/proposal-view.ts";
import type { ToolCallRecord, Trace, Usage } from "../contracts/trace.ts";
import { badge, fieldValue, type Html, page, section, table } from "./page.ts";

const TONES = { pass: "good", doubt: "doubt", needs_review: "doubt", fail: "bad" } as const;

function outputOf(output: unknown): Html {
  if (output === null) return html`<p class="faint">The run gave no output.</p>`;
  const fields = typeof output === "object" && !Array.isArray(output) ? output : { output };
  const rows = Object.entries(fields).map(([key, value]) => [fieldName(key), fieldValue(key, value)]);
  return table([], rows);
}

const checkRow = ({ name, result, detail, evidence }: Check): (Html | string)[] => [
  spaced(name),
  badge(result, TONES[result]),
  html`${detail}${evidence.length > 0 && html`<pre>${evidence.join("\n")}</pre>`}`,
];

const costOf = ({ input_tokens, output_tokens, cost_microdollars }: Usage): string =>
  `${input_tokens + output_tokens} tokens, $${(cost_microdollars / 1e6).toFixed(4)}`;

/** Numbered 1, 1.1, 1.1.1: the calls of a run that a call started follow it. */
const callRows = (calls: ToolCallRecord[], within = ""): (Html | string | number)[][] =>
  calls.flatMap(({ name, decision, input, result, run }, index) => {
    const number = `${within}${index + 1}`;
    const who = run && [run.agent, run.revision_id, costOf(run.usage)].filter(Boolean).join(", ");
    const head = html`${number} ${name}${who && html`<br><span class="faint">${who}</span>`}`;
    const row = [head, decision, fieldValue("input", input), fieldValue("result", result)];
    return [row, ...callRows(run?.tool_calls ?? [], `${number}.`)];
  });

export function runReport(trace: Trace, title: string, inputText: string): Promise<string> {
  const { verdict, hold, failure_type, scorecard } = trace.judgement;
  const calls = callRows(trace.tool_calls);
  return page(
    title,
    html`<p>${badge(verdict, TONES[verdict])} ${failure_type && html`<span class="faint">${spaced(failure_type)}</span>`}</p>
<p>${hold === null ? "The result may take effect with no review." : html`<strong>Held for a person.</strong> ${hold}`}</p>
${section("Result", outputOf(trace.output))}
${section("Checks", table([], scorecard.map(checkRow)))}
${calls.length > 0 && section("Tool calls", table(["Tool", "Decision", "Input", "Result"], calls))}
${section("Input", html`<pre>${inputText}</pre>`)}
<p class="faint">${trace.id} · ${trace.agent}, ${trace.revision_id}, ${trace.mode} mode · ${trace.started_at} ·
${costOf(trace.usage)}</p>`,
  );
}
