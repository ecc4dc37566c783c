import { html } from "hono/html";
import type { Proposal, ProposalStatus } from "../contracts/proposal.ts";
import { type CaseList, viewOf } from "../contracts/proposal-view.ts";
import { badge, type Html, page, section, type Tone, table } from "./page.ts";

const TONES: Record<ProposalStatus, Tone> = {
  testing: "faint",
  inconclusive: "doubt",
  rejected: "bad",
  awaiting_approval: "good",
  active: "good",
  superseded: "faint",
  rolled_back: "bad",
};

function caseTable({ title, rows }: CaseList): Html | false {
  const cells = rows.map(({ subject, baseline, candidate }) => [subject, baseline.text, candidate.text]);
  return rows.length > 0 && section(`${title} (${rows.length})`, table(["", "Before", "With this proposal"], cells));
}

export function proposalReport(proposal: Proposal): Promise<string> {
  const { id, status, unproven, status_reason, reason } = proposal;
  const view = viewOf(proposal);
  const edits = view.edits.map(
    ({ action, texts }) => html`<p>${action}</p>${texts.map((text) => html`<pre>${text}</pre>`)}`,
  );
  const gates = view.gates.map((gate) => [gate.name, badge(gate.outcome, gate.tone), gate.reason]);
  return page(
    `Proposal ${id}`,
    html`<p>${badge(status, TONES[status])} ${unproven && badge("unproven", "doubt")} ${status_reason}</p>
${view.waiting && html`<p class="doubt">${view.waiting}</p>`}
${section("The change", html`<p>${reason}</p>${edits}`)}
${section("Gates", table([], gates))}
${section("Experiment", table([], view.evidence))}
<p class="faint">Only the holdout, which the proposer never sees, counts as proof.</p>
${view.set_aside.map((line) => html`<p class="doubt">${line}</p>`)}
${view.lists.map(caseTable)}
${[view.origin, ...view.decisions].map((line) => html`<p class="faint">${line}</p>`)}`,
  );
}
