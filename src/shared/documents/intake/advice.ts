import pLimit from "p-limit";
import { z } from "zod";
import { fileUrl } from "../../books/contracts/postings.ts";
import { interruptionOf } from "../../core/outage.ts";
import type { Check } from "../../core/verdict.ts";
import { suspectedDuplicate } from "../../finance/receipt/verdict.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import { parseJsonReply } from "../../loop/evaluators/json.ts";
import { DOCUMENT_IS_DATA, mayBeSent, quoted, ReceiptTask } from "../contracts/reading.ts";
import type { Desk, Outcome } from "./outcome.ts";
import { inputOfRun } from "./text.ts";

const SHOWN_CHARACTERS = 6_000;
const MAX_VENDORS = 200;
const MAX_ANSWER_TOKENS = 300;
const WHY_CHARACTERS = 200;

const Why = z.string().catch("");
const OnDuplicate = z.object({ same_purchase: z.boolean(), why: Why });
const OnVendor = z.object({ vendor_key: z.string(), why: Why });

const shown = ({ text }: ReceiptTask): string => quoted(text.slice(0, SHOWN_CHARACTERS));

/** It always "passes": advice must not move a verdict, or a count of failures, in either direction. */
const advice = (opinion: string, why: string, evidence: string): Check => ({
  name: "advice",
  result: "pass",
  detail: `The model thinks that ${opinion}${why ? `: "${why.slice(0, WHY_CHARACTERS).toWellFormed()}"` : ""}. That is only advice.`,
  evidence: [evidence],
});

async function ask({ runtime }: Desk, subject: string, question: string, material: string): Promise<unknown> {
  const { text } = await runtime.model("live").complete({
    subject,
    messages: [
      { role: "system", content: `You advise a bookkeeper. ${DOCUMENT_IS_DATA} ${question}` },
      { role: "user", content: material },
    ],
    max_output_tokens: MAX_ANSWER_TOKENS,
  });
  return parseJsonReply(text);
}

/** The receipt of an expense, and not its description, which may have come from a bank. */
async function receiptOf({ books, services }: Desk, expenseId: string): Promise<ReceiptTask | undefined> {
  const { receipt_url, document_url } = await books.getExpense({ id: expenseId });
  const url = receipt_url ?? document_url ?? "";
  const id = url.split("/").find((part) => fileUrl(part) === url);
  const document = id && (await services.documents.get(id));
  return document ? ReceiptTask.safeParse(await inputOfRun(services, document)).data : undefined;
}

async function onDuplicate(desk: Desk, subject: string, task: ReceiptTask, expenseId: string): Promise<Check | null> {
  const other = await receiptOf(desk, expenseId);
  if (!other || !mayBeSent(other)) return null;
  const question =
    'Do these two documents record the same purchase? Answer in JSON: {"same_purchase": true or false, "why": one sentence}.';
  const answer = OnDuplicate.safeParse(await ask(desk, subject, question, `${shown(task)}\n${shown(other)}`)).data;
  if (!answer) return null;
  return advice(answer.same_purchase ? "it is the same purchase" : "it is another purchase", answer.why, expenseId);
}

async function onVendor(desk: Desk, subject: string, task: ReceiptTask): Promise<Check | null> {
  const head = task.text.slice(0, SHOWN_CHARACTERS).toLowerCase();
  const echoes = (name: string): number =>
    (name.toLowerCase().match(/\p{L}{3,}/gu) ?? []).filter((word) => head.includes(word)).length;
  const vendors = desk.directory.vendors
    .map(({ vendor_key, name }) => ({ vendor_key, name, echoes: echoes(name) }))
    .sort((a, b) => b.echoes - a.echoes)
    .slice(0, MAX_VENDORS);
  if (vendors.length === 0) return null;
  const question =
    'Which of the listed vendors issued the document, if any? Answer in JSON: {"vendor_key": its key or null, "why": one sentence}.';
  const list = JSON.stringify(Object.fromEntries(vendors.map(({ vendor_key, name }) => [vendor_key, name])));
  const answer = OnVendor.safeParse(await ask(desk, subject, question, `${list}\n${shown(task)}`)).data;
  const known = vendors.find(({ vendor_key }) => vendor_key === answer?.vendor_key);
  return answer && known ? advice(`the vendor is ${known.name}`, answer.why, known.vendor_key) : null;
}

async function adviceOn(desk: Desk, { subject, input, judgement }: Trace): Promise<Check | null> {
  const isNameless = judgement.scorecard.some(({ name, result }) => name === "vendor" && result === "doubt");
  const task = ReceiptTask.parse(input);
  const twin = suspectedDuplicate(judgement);
  if (!(twin || isNameless) || !mayBeSent(task)) return null;
  return twin ? onDuplicate(desk, subject, task, twin) : onVendor(desk, subject, task);
}

/** A model's opinion on what the judge found ambiguous. It comes after posting, so it can change only words. */
export function withAdvice(desk: Desk, outcomes: Outcome[]): Promise<Outcome[]> {
  let down = false;
  return pLimit(desk.runtime.settings.concurrency).map(outcomes, async (outcome) => {
    const { trace, reading } = outcome;
    if (down || !trace || !reading) return outcome;
    const check = await adviceOn(desk, trace).catch((error) => {
      if (interruptionOf(error)) down = true;
      else console.warn(`No advice could be had on ${reading.id}.`, error);
      return null;
    });
    if (!check) return outcome;
    return {
      trace: { ...trace, judgement: { ...trace.judgement, scorecard: [...trace.judgement.scorecard, check] } },
      reading: { ...reading, reason: reading.reason && `${reading.reason} ${check.detail}` },
    };
  });
}
