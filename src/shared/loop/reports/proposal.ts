import { html } from "hono/html";
import type { Command } from "../contracts/command.ts";
import type { Difference, Experiment, Proposal, ProposalStatus } from "../contracts/proposal.ts";
import { badge, fieldName, fieldValue, type Html, page, section, spaced, type Tone, table } from "./page.ts";

const TONES: Record<ProposalStatus, Tone> = {
  testing: "faint",
  inconclusive: "doubt",
  rejected: "bad",
  awaiting_approval: "good",
  active: "good",
  superseded: "faint",
  rolled_back: "bad",
};

function commandRow(command: Command): (Html | string)[] {
  switch (command.type) {
    case "prompt_patch":
      return command.append === undefined
        ? [
            `Edit the ${spaced(command.target)}`,
            html`<pre><del>${command.find}</del>\n<ins>${command.replace}</ins></pre>`,
          ]
        : [`Add to the ${spaced(command.target)}`, html`<pre>${command.append}</pre>`];
    case "tool_description_patch":
      return [`Describe ${command.tool}`, html`<pre>${command.description}</pre>`];
    case "memory_note":
      return command.text === null ? ["Remove a note", command.id ?? ""] : ["Set a note", command.text];
    case "context_rule_patch": {
      const { kind, value, scope } = command.rule;
      const rule = html`${spaced(kind)}: <strong>${value}</strong>${scope && ` (for ${scope})`}`;
      return [command.op === "add" ? "Add a rule" : "Remove a rule", rule];
    }
  }
}

function signs({ train, wins, losses, ties, e_value, p_value, progress }: Experiment): Html {
  const rows = [
    ["Train", train.wins, train.losses, train.ties],
    ["Holdout", wins, losses, ties],
  ];
  return html`${table(["", "Wins", "Losses", "Ties"], rows)}
<p class="faint">Only the holdout, which the proposer never sees, counts as proof: E = ${Number(e_value.toPrecision(3))},
p = ${Number(p_value.toPrecision(3))}. Run so far: ${progress.cases_run} of ${progress.cases} cases and
${progress.replays_run} uncorrected documents.</p>`;
}

function differences(title: string, listed: Difference[]): Html | false {
  const rows = listed.flatMap(({ subject, changes }) =>
    changes.length === 0
      ? [[subject, "See its runs", "", ""]]
      : changes.map(({ field, baseline, candidate }, index) => [
          index === 0 ? subject : "",
          fieldName(field),
          fieldValue(field, baseline),
          fieldValue(field, candidate),
        ]),
  );
  return (
    rows.length > 0 && section(`${title} (${listed.length})`, table(["", "Field", "Before", "With this change"], rows))
  );
}

export function proposalReport(proposal: Proposal): Promise<string> {
  const { status, experiment } = proposal;
  const gates = proposal.gates.map(({ name, passed, reason }) => [
    name,
    passed ? badge("passed", "good") : badge("not passed", "bad"),
    reason,
  ]);
  const decisions = proposal.approvals.map(({ decision, actor, at, reason }) => [
    spaced(decision),
    actor,
    at,
    reason ?? "",
  ]);
  const aside = experiment.set_aside.map(({ subject, side, reason }) => [subject, side, reason]);
  return page(
    `Proposal ${proposal.id}`,
    html`<p>${badge(status, TONES[status])} ${proposal.unproven && badge("unproven", "doubt")} ${proposal.status_reason}</p>
${experiment.waiting && html`<p>${badge("waiting", "doubt")} ${experiment.waiting.reason}</p>`}
${section("The change", html`<p>${proposal.reason}</p>${table([], proposal.commands.map(commandRow))}`)}
${section("Gates", gates.length > 0 ? table([], gates) : html`<p class="faint">They report when the experiment ends.</p>`)}
${section("Experiment", signs(experiment))}
${aside.length > 0 && section("Set aside, since the model kept failing on them", table(["", "Side", "Why"], aside))}
${differences("Cases that it loses", experiment.lost_cases)}
${differences("Uncorrected documents that it reads differently", experiment.changed_documents)}
${differences("Cases that it wins", experiment.won_cases)}
${decisions.length > 0 && section("Decisions", table(["", "Who", "When", "Why"], decisions))}
<p class="faint">Filed by ${proposal.created_by} at ${proposal.created_at}, for ${proposal.agent} at
${proposal.baseline_id}.</p>`,
  );
}
