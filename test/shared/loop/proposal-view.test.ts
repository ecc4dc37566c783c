import { expect, test } from "vitest";
import { describeProposal } from "../../../src/cli/commands/loop/describe-proposal.ts";
import { NO_EXPERIMENT } from "../../../src/shared/loop/contracts/proposal.ts";
import { createReporting } from "../../../src/shared/loop/families/reporting.ts";
import { FIRST_BAR, shareOfProof } from "../../../src/shared/loop/sign-test.ts";

const lost = { subject: "case-7", baseline_run_id: "run_a", candidate_run_id: "run_b" };
const proposal = {
  id: "prop_1",
  agent: "crier",
  status: "inconclusive",
  status_reason: null,
  reason: "A guess.",
  commands: [{ type: "prompt_patch", target: "system_message", find: "Whisper", replace: "<b>Shout" }],
  baseline_id: "rev_1",
  created_by: "ann",
  created_at: "2026-03-14T12:00:00.000Z",
  experiment: {
    ...NO_EXPERIMENT,
    wins: 1,
    wins_needed: 6,
    lost_cases: [{ ...lost, changes: [{ field: "total_cents", baseline: 123_450, candidate: null }] }],
    set_aside: [{ subject: "case-9", critical: false, side: "candidate", reason: "It timed out." }],
  },
  gates: [{ name: "cost", passed: false, reason: "Too long." }],
  approvals: [],
};

test.each([
  [259, "64% of what proof takes"],
  [399.9, "99% of what proof takes"],
  [0.3, "under 1% of what proof takes"],
  [400, "enough for proof"],
])("an E of %d is told as %s", (e, words) => expect(shareOfProof(e, FIRST_BAR)).toBe(words));

test("the report and the command line tell an approver the same things", async () => {
  const report = await createReporting({ describe: String }).proposal(proposal);
  const told = [
    "replace in the system message",
    "1 win, 0 losses, 0 ties",
    "6 more wins",
    "not passed",
    "not decided",
    "total: 1,234.50",
    "total: none",
    "case-9 was set aside",
  ];
  for (const layout of [report, describeProposal(proposal).join("\n")]) {
    expect(told.filter((words) => !layout.includes(words))).toEqual([]);
  }
  expect(report).toContain("&lt;b&gt;Shout");
});
