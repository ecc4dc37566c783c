import { html } from "hono/html";
import type { LostCase, Regression } from "../contracts/regression.ts";
import { badge, type Html, page, section, table } from "./page.ts";

const TONES = { first: "faint", steady: "good", worse: "bad" } as const;

const lostRow = ({ case_id, critical, right, right_before, lost_again, run_id }: LostCase): (Html | string)[] => [
  html`${case_id} ${critical && badge("critical", "bad")}`,
  `${right_before} before, ${right} now`,
  lost_again === null ? "" : lost_again ? "lost again" : "recovered",
  html`<a href="/v1/runs/${run_id}/report">${run_id}</a>`,
];

export function regressionReport(report: Regression): Promise<string> {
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
    html`<p>${badge(outcome, TONES[outcome])} ${report.summary}</p>
${report.cases_left_out > 0 && html`<p>Cases left out, as older or as timing out: ${report.cases_left_out}.</p>`}
${previous_id && section("Comparison", comparison)}
${lost_cases.length > 0 && section("Lost cases", table(["Case", "Fields right", "Rerun", "Run"], lost_cases.map(lostRow)))}
<p class="faint">${report.id} · ${report.started_at} · $${(report.cost_microdollars / 1e6).toFixed(4)}</p>`,
  );
}
