import { sha256 } from "../../../core/digest.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Trace } from "../../../loop/contracts/trace.ts";
import { splitOf } from "../../../loop/index.ts";
import { audit } from "../../../work/contracts/audit.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import type { Address, Letter, NewRating, Rating } from "../contracts/mailbox.ts";
import { DRAFT, OBJECTION } from "../judge.ts";
import { Question } from "../task.ts";
import { type Label, wordsOf } from "./evaluation.ts";

/** The books move on, so a case carries what the tools said when its reply was made. */
const questionOf = ({ input, tool_calls }: Trace): Question => ({
  ...Question.parse(input),
  recorded: tool_calls.flatMap(({ name, input, result, decision }) =>
    decision === "ran" && name !== DRAFT && name !== OBJECTION ? { name, input, result } : [],
  ),
});

async function makeCase(
  evidence: ManagerDeps,
  message: Letter,
  run: Trace,
  opinion: Omit<Rating, "rated_by">,
): Promise<void> {
  const expected: Label = { rated_reply: String(run.output), ...opinion };
  // A question that is asked again is no new evidence, and must not land on the other side of the split.
  const identity = await sha256(wordsOf(message.text));
  const split = await splitOf(identity);
  // Named for its run: under the message's own subject, an experiment on it would look like an answer to the message.
  const labelled = { id: run.id, identity, split, input: questionOf(run), expected, slice: null, critical: false };
  await evidence.cases.put(message.agent, [labelled]);
}

/** Stores a rating in place of any earlier one, and makes it the labels of the reply's case. */
export async function rateReply(
  evidence: ManagerDeps,
  address: Address,
  given: NewRating,
  actor: string,
): Promise<Rating> {
  const { agent, id: message_id } = address;
  const exchange = await evidence.mailboxes.get(address);
  if (!exchange) throw new Refusal(404, `${agent} has no message ${message_id}.`);
  const { message, reply } = exchange;
  if (!reply) throw new Refusal(409, `Message ${message_id} has no reply to rate. ${message.reason ?? ""}`.trim());
  const [run] = await evidence.traces.get([reply.run_id]);

  const opinion = {
    verdict: given.verdict,
    comment: given.comment?.trim() || null,
    better_text: given.better_text?.trim() || null,
  };
  // A reply whose run was pruned still takes its rating, but there is nothing to make a case of.
  if (run) await makeCase(evidence, message, run, opinion);

  const rating = { ...opinion, rated_by: actor };
  await evidence.mailboxes.amend(address, { rating });
  await audit(evidence, actor, "reply.rated", agent, {
    message_id,
    case_id: run?.id ?? null,
    ...opinion,
    was: reply.rating,
  });
  return rating;
}
