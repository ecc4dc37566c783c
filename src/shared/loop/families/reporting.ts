import { html, raw } from "hono/html";
import type { Check } from "../../core/verdict.ts";
import { scoreText } from "../../core/wording.ts";
import type { AgentPackage } from "../contracts/agent-package.ts";
import type { Proposal } from "../contracts/proposal.ts";
import { type CaseList, fieldName, fieldText, spaced, viewOf } from "../contracts/proposal-view.ts";
import type { LostCase, Regression } from "../contracts/regression.ts";
import type { Reporting } from "../contracts/runtime.ts";
import type { ToolCallRecord, Trace, Usage } from "../contracts/trace.ts";

type Html = ReturnType<typeof html>;
type Cell = Html | string | number;

const STYLE = `
:root { color-scheme: light dark; --ink: light-dark(#1c2128, #e3e7ec); --faint: light-dark(#59636e, #9aa4af);
  --line: light-dark(#d8dee4, #363d46); --panel: light-dark(#f5f7f9, #1b2027); --good: light-dark(#17692f, #63cf7d);
  --doubt: light-dark(#875a00, #e3b341); --bad: light-dark(#b91c28, #ff8882); }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: light-dark(#fff, #11151a);
  max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; margin-bottom: .25rem; } h2 { font-size: 1.1rem; margin: 2rem 0 .5rem; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .4rem 1rem .4rem 0; border-bottom: 1px solid var(--line); }
th { color: var(--faint); font-weight: 500; } tbody th { width: 11rem; }
pre { background: var(--panel); padding: .6rem .8rem; margin: .4rem 0; border-radius: 6px; font-size: .85rem;
  white-space: pre-wrap; overflow-wrap: anywhere; }
.faint { color: var(--faint); } .good { color: var(--good); } .doubt { color: var(--doubt); } .bad { color: var(--bad); }
.badge { border: 1px solid; border-radius: 1rem; padding: .05rem .6rem; font-size: .85rem; font-weight: 600;
  white-space: nowrap; }`;

/** A whole document that needs no other file. Its policy lets nothing run or load, whatever a task says. */
async function page(title: string, body: Html): Promise<string> {
  return String(
    await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body><main><h1>${title}</h1>${body}</main></body>
</html>`,
  );
}

const TONES = {
  good: ["pass", "passed", "steady", "awaiting_approval", "active"],
  doubt: ["doubt", "needs_review", "inconclusive", "unproven"],
  bad: ["fail", "not passed", "worse", "critical", "rejected", "rolled_back"],
};

function badge(word: string): Html {
  const [tone = "faint"] = Object.entries(TONES).find(([, words]) => words.includes(word)) ?? [];
  return html`<span class="badge ${tone}">${spaced(word)}</span>`;
}

/** Each row's first cell is its heading. */
const table = (headings: string[], rows: Cell[][]): Html =>
  html`<table>
${headings.length > 0 && html`<thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>`}
<tbody>${rows.map(
    ([first, ...rest]) => html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`,
  )}</tbody>
</table>`;

const section = (title: string, body: Html): Html => html`<h2>${title}</h2>${body}`;

function fieldValue(key: string, value: unknown): Cell {
  if (typeof value === "string") return value;
  return value && typeof value === "object"
    ? html`<pre>${JSON.stringify(value, null, 2)}</pre>`
    : fieldText(key, value);
}

function outputOf(output: unknown): Html {
  if (output === null) return html`<p class="faint">The run gave no output.</p>`;
  const fields = typeof output === "object" && !Array.isArray(output) ? output : { output };
  const rows = Object.entries(fields).map(([key, value]) => [fieldName(key), fieldValue(key, value)]);
  return table([], rows);
}

const checkRow = ({ name, result, detail, evidence }: Check): (Html | string)[] => [
  spaced(name),
  badge(result),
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

function runReport(trace: Trace, title: string, inputText: string): Promise<string> {
  const { verdict, hold, failure_type, scorecard, score, feedback } = trace.judgement;
  const calls = callRows(trace.tool_calls);
  return page(
    title,
    html`<p>${badge(verdict)} ${score !== undefined && `Score ${scoreText(score)}`} ${failure_type && html`<span class="faint">${spaced(failure_type)}</span>`}</p>
<p>${hold === null ? "The result may take effect with no review." : html`<strong>Held for a person.</strong> ${hold}`}</p>
${section("Result", outputOf(trace.output))}
${feedback && section("Feedback", html`<p>${feedback}</p>`)}
${section("Checks", table([], scorecard.map(checkRow)))}
${calls.length > 0 && section("Tool calls", table(["Tool", "Decision", "Input", "Result"], calls))}
${section("Input", html`<pre>${inputText}</pre>`)}
<p class="faint">${trace.id} · ${trace.agent}, ${trace.revision_id}, ${trace.mode} mode · ${trace.started_at} ·
${costOf(trace.usage)}</p>`,
  );
}

function caseTable({ title, rows }: CaseList): Html | false {
  const cells = rows.map(({ name, right, baseline, candidate }) => [name, baseline.text, candidate.text, right ?? ""]);
  return (
    rows.length > 0 &&
    section(`${title} (${rows.length})`, table(["", "Before", "With this proposal", "Right answer"], cells))
  );
}

function proposalReport(proposal: Proposal): Promise<string> {
  const { id, status, unproven, status_reason, reason } = proposal;
  const view = viewOf(proposal);
  const edits = view.edits.map(
    ({ action, texts }) => html`<p>${action}</p>${texts.map((text) => html`<pre>${text}</pre>`)}`,
  );
  const gates = view.gates.map((gate) => [gate.name, badge(gate.outcome), gate.reason]);
  return page(
    `Proposal ${id}`,
    html`<p>${badge(status)} ${unproven && badge("unproven")}</p>
${view.waiting && html`<p class="doubt">${view.waiting}</p>`}
${section("What changes", html`<ul>${view.changes.map((line) => html`<li>${line}</li>`)}</ul>`)}
${[view.examples, ...view.lists.filter(({ warns }) => warns)].map(caseTable)}
${section("How sure we are", html`<p>${view.confidence.join(" ")}</p>`)}
${view.set_aside.map((line) => html`<p class="doubt">${line}</p>`)}
<details><summary>The statistics and the exact edits</summary>
<p>${status_reason}</p>
${section("The change", html`<p>${reason}</p>${edits}`)}
${section("Gates", table([], gates))}
${section("Experiment", table([], view.evidence))}
<p class="faint">Only the holdout, which the proposer never sees, counts as proof.</p>
${view.lists.filter(({ warns }) => !warns).map(caseTable)}
</details>
${[view.origin, ...view.decisions].map((line) => html`<p class="faint">${line}</p>`)}`,
  );
}

const lostRow = ({ case_id, critical, right, right_before, lost_again, run_id }: LostCase): (Html | string)[] => [
  html`${case_id} ${critical && badge("critical")}`,
  `${scoreText(right_before)} before, ${scoreText(right)} now`,
  lost_again === null ? "" : lost_again ? "lost again" : "recovered",
  html`<a href="/v1/runs/${run_id}/report">${run_id}</a>`,
];

function regressionReport(report: Regression): Promise<string> {
  const { outcome, wins, losses, ties, lost_cases, previous_id } = report;
  const comparison = table(
    [],
    [
      ["Previous run", html`<a href="/v1/regressions/${previous_id}/report">${previous_id}</a>`],
      ["Wins, losses, ties", `${wins}, ${losses}, ${ties}`],
      ["Sign test", `p = ${report.p_value.toPrecision(2)}`],
    ],
  );
  return page(
    `Regression run of ${report.agent}`,
    html`<p>${badge(outcome)} ${report.summary}</p>
${report.cases_left_out > 0 && html`<p>Cases left out, as older or as timing out: ${report.cases_left_out}.</p>`}
${previous_id && section("Comparison", comparison)}
${lost_cases.length > 0 && section("Lost cases", table(["Case", "Score, or fields right", "Rerun", "Run"], lost_cases.map(lostRow)))}
<p class="faint">${report.id} · ${report.started_at} · $${(report.cost_microdollars / 1e6).toFixed(4)}</p>`,
  );
}

export function createReporting(agent: Pick<AgentPackage, "describe">): Reporting {
  function inputText(input: unknown): string {
    try {
      return agent.describe(input);
    } catch {
      // An input that the agent cannot describe is often why its run failed, so the report must still show it.
      return JSON.stringify(input, null, 2);
    }
  }
  return {
    run: (trace, title) => runReport(trace, title, inputText(trace.input)),
    proposal: proposalReport,
    regression: regressionReport,
  };
}
