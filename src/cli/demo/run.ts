import { isDeepStrictEqual } from "node:util";
import { changeSettings, putEntity } from "../../shared/documents/operations/books.ts";
import type { ReceiptFields } from "../../shared/finance/contracts/receipt.ts";
import type { Proposal } from "../../shared/loop/contracts/proposal.ts";
import { approveProposal, rollBack } from "../../shared/loop/operations.ts";
import type { Api } from "../api.ts";
import { verifyReceipt } from "../commands/documents/upload.ts";
import { describeProposal } from "../commands/loop/describe-proposal.ts";
import { runImprovement } from "../commands/loop/improvement.ts";
import { formatShare, type Share } from "../eval/score.ts";
import { indent } from "../output.ts";
import { mapWithProgress } from "../progress.ts";
import { type Intake, takeInAndCorrect, takeInExamples } from "./intake.ts";
import { type InventedReceipt, inventReceipts } from "./receipts.ts";
import { NEW_SHOPS, USUAL_SHOPS } from "./shops.ts";
import { insist, type Stage } from "./stage.ts";
import { takeInStatements } from "./statements.ts";

export interface Measured {
  examples: Intake;
  corrected: Intake;
  proposal: Proposal;
  unseen: { before: Share; approved: Share; rolled_back: Share };
  statements: Awaited<ReturnType<typeof takeInStatements>>;
}

/** Books with no documents to go by, so that only the revision can settle a date. */
const NEW_BOOKS = { entity: "branch", currency: "NZD" };

/** Nothing is stored or posted, so the same receipts are still unseen the next time. */
async function readUnseen(
  api: Api,
  receipts: InventedReceipt[],
): Promise<{ readings: (ReceiptFields | null)[]; right: Share }> {
  await api.call(putEntity, {}, { key: NEW_BOOKS.entity, name: NEW_BOOKS.entity });
  const readings = await mapWithProgress("Reading", receipts, async ({ name, text }) => {
    return (await verifyReceipt(api, Buffer.from(text), { name, ...NEW_BOOKS })).fields;
  });
  const right = receipts.filter(
    ({ truth }, at) => readings[at]?.date === truth.date && readings[at]?.total_cents === truth.total_cents,
  );
  return { readings, right: { count: right.length, of: receipts.length } };
}

export async function runDemo(api: Api, say: Stage["tell"]): Promise<Measured> {
  const tell: Stage["tell"] = (...lines) => say(...indent(lines).map((line) => line.trimEnd()));
  const usual = inventReceipts(USUAL_SHOPS, 8);
  const unseen = inventReceipts(NEW_SHOPS, 6);
  say(
    "A small charity's receipts are dated day-first, and its treasurer never set the date order.",
    "The documents are invented. They go through the real Workers over HTTP, and every figure is measured.",
  );
  await api.call(changeSettings, {}, { currency: "NZD" });

  say("", "1. Intake and verdicts: the files in examples/receipts");
  const examples = await takeInExamples({ api, tell });

  say("", `2. Corrections: ${usual.length} receipts from ${USUAL_SHOPS.length} shops`);
  const corrected = await takeInAndCorrect({ api, tell }, usual);

  say("", "3. Improve: study half of the corrections, and test on the other half");
  const { outcome, proposals } = await runImprovement(api, "mazda");
  const [proposal] = proposals;
  tell(...(proposal ? describeProposal(proposal) : [outcome]));
  insist(proposal?.status === "awaiting_approval", "a proven proposal");

  say(
    "",
    `4. Approval, judged on ${unseen.length} unseen receipts from ${NEW_SHOPS.length} new shops, in a branch's empty books`,
  );
  const before = await readUnseen(api, unseen);
  tell(`Total and date both right, on ${proposal.baseline_id}: ${formatShare(before.right)}`);
  const { revision_id } = await api.call(approveProposal, { id: proposal.id });
  const approved = await readUnseen(api, unseen);
  tell(`Approved. The same receipts, on ${revision_id}: ${formatShare(approved.right)}`);
  insist(approved.right.count > before.right.count, "the approved revision to read more of them right");

  say("", "5. Rollback");
  await api.call(rollBack, { agent: "mazda" }, { revision_id: proposal.baseline_id });
  const rolledBack = await readUnseen(api, unseen);
  insist(isDeepStrictEqual(rolledBack.readings, before.readings), "every reading to be as it was before");
  tell(`Back on ${proposal.baseline_id}: ${formatShare(rolledBack.right)}, with every reading as it was before.`);

  say("", "6. One expense, four supporting documents: a bank download, its paper statement and a check ledger");
  const statements = await takeInStatements({ api, tell });

  await api.idle();
  const shares = { before: before.right, approved: approved.right, rolled_back: rolledBack.right };
  return { examples, corrected, proposal, unseen: shares, statements };
}
