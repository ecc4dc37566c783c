import type { RowsPosted } from "../../books/contracts/postings.ts";
import { moneyOutAndIn } from "../../core/money.ts";
import { type Check, describeSetAside } from "../../finance/check/read.ts";
import { entriesKey } from "../../finance/contracts/entries.ts";
import type { KindReadBy } from "../../finance/contracts/kinds.ts";
import {
  type LedgerEntry,
  MAX_DESCRIPTION,
  ROWS_A_MESSAGE,
  type Statement,
  type StatementOptions,
  type StatementQuestion,
  type StatementRow,
  type Transaction,
} from "../../finance/contracts/statement.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import { booksOrder } from "../../finance/date-order.ts";
import { checkEntries, ledgerEntries } from "../../finance/ledger/picture.ts";
import { forBooks, withTyping } from "../../finance/ledger/typed.ts";
import { orderSources } from "../../finance/receipt/reading.ts";
import { grossRows } from "../../finance/statement/gross-rows.ts";
import { describeLeftOut } from "../../finance/statement/outcome.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import { type PostingCall, postingCall } from "../contracts/calls.ts";
import { type ClaimedDocument, rowsKey } from "../contracts/documents.ts";
import { MAZDA } from "../contracts/reading.ts";
import { readRemembering, rememberAnswer } from "./layout.ts";
import { type Desk, held, type Outcome, readingOf, unreadable } from "./outcome.ts";

const NO_ENTRIES =
  "No checks could be read. Type them beside the picture, on the document's page, or send a sharper one.";

/** A picture of a ledger, or of `checks`. What cannot be read waits for typing, and holds up nothing else. */
export async function postPicture(
  desk: Desk,
  document: ClaimedDocument,
  text: DocumentText,
  checks: Check[],
  ifEmpty: string = NO_ENTRIES,
): Promise<Outcome> {
  const { directory, revision, today } = desk;
  const sources = orderSources(directory, revision.wrapper.context_strategy.rules);
  // It takes the order of the books' ledgers and teaches them none, since any digit of a date may be misread.
  const date_order = booksOrder({ source: "ledger", currency: directory.settings.currency }, sources);
  const options: StatementOptions = { date_order, today, layouts: {}, answer: document.answer ?? {} };
  const read = checks.length > 0 ? checkEntries(checks, text, options) : ledgerEntries(text, options);
  const entries = withTyping(read, options.answer);
  await desk.services.files.putJson(entriesKey(document.id), entries);
  if (entries.length === 0 && checks.length === 0) return held(document, ifEmpty, { failure_type: "other" });
  const legible = entries.flatMap(({ status, amounts: [amount_cents], ...entry }) =>
    amount_cents && status !== "illegible" && status !== "omitted" ? { ...entry, amount_cents } : [],
  );
  return postEntries(desk, document, forBooks(entries), {
    anew: true,
    rows: transactionsOf(legible),
    note: describeSetAside(checks),
  });
}

type Doubt = { reason: string; question?: StatementQuestion };

const sumOf = (rows: { amount_cents: number }[]): number => rows.reduce((sum, row) => sum + row.amount_cents, 0);

/** Rows are parsed, never sent to a model, so no wrapper has a part in them. The run is traced all the same. */
function traceOf(
  { services, revision }: Desk,
  document: ClaimedDocument,
  rows: Transaction[],
  doubt: Doubt | null,
  note: string | null,
  posting?: PostingCall,
): Trace {
  const accepted = document.answer?.accept ? " A person accepted them as they were read." : "";
  // A ledger's entry with no date is no row, and the books take it all the same.
  const read = document.kind === "moms_ledger" ? "Its entries" : `${note ? "" : "All "}${rows.length} rows`;
  const taken = `${read} were read, and the books took them.${accepted}`;
  const detail = [doubt?.reason ?? taken, note].filter(Boolean).join(" ");
  return {
    id: services.newId("run"),
    agent: MAZDA,
    mode: "live",
    subject: document.id,
    revision_id: revision.id,
    versions: revision.versions,
    input: { kind: document.kind, entity: document.entity, name: document.name, answer: document.answer },
    output: { rows: rows.length, ...moneyOutAndIn(rows) },
    tool_calls: posting ? [postingCall(posting)] : [],
    usage: { input_tokens: 0, output_tokens: 0, cost_microdollars: 0 },
    started_at: services.now().toISOString(),
    duration_ms: 0,
    outage: null,
    judgement: {
      scorecard: [{ name: "rows", result: doubt ? "doubt" : "pass", detail, evidence: [] }],
      verdict: doubt ? "needs_review" : "pass",
      failure_type: doubt ? (doubt.question === "accept" ? "wrong_total" : "other") : null,
      hold: doubt?.reason ?? null,
    },
  };
}

async function conclude(
  desk: Desk,
  document: ClaimedDocument,
  rows: Transaction[],
  end: Doubt | PostingCall,
  note: string | null = null,
): Promise<Outcome> {
  const [ending, posting] = "result" in end ? [end.result, end] : [end];
  const doubt: Doubt | null = "reason" in ending ? ending : null;
  await desk.services.files.putJson(rowsKey(document.id), rows);
  const trace = traceOf(desk, document, rows, doubt, note, posting);
  const { verdict, failure_type, hold } = trace.judgement;
  const reason = [hold, note].filter(Boolean).join(" ") || null;
  const found = { verdict, failure_type, reason, run_id: trace.id, question: doubt?.question ?? null };
  return { trace, reading: readingOf(document, { status: doubt ? "held" : "posted", ...found }) };
}

function postRows(
  { books, directory: { organisation } }: Desk,
  { id: document_id, kind, account, reclassified: anew }: ClaimedDocument & { kind: KindReadBy<"statement"> },
  { statement, layout }: { statement: Statement; layout: string | null },
): Promise<RowsPosted> {
  const rowsFrom = (start: number): StatementRow[] =>
    statement.rows
      .slice(start, start + ROWS_A_MESSAGE)
      .map((row) => ({ ...row, description: row.description.slice(0, MAX_DESCRIPTION) }));
  const posting = {
    document_id,
    kind,
    account,
    layout,
    anew,
    organisation,
    statement: { ...statement, rows: rowsFrom(0) },
  };
  const isLong = statement.rows.length > ROWS_A_MESSAGE;
  return books.postStatement(posting, isLong ? async (start) => rowsFrom(start) : undefined);
}

export async function postStatement(
  desk: Desk,
  document: ClaimedDocument & { kind: KindReadBy<"statement"> },
  text: DocumentText,
): Promise<Outcome> {
  const { reading, basis } = await readRemembering(desk, document, (options) =>
    desk.services.readStatement(text, options),
  );
  if (reading.outcome === "unreadable") return unreadable(document, reading.reason);
  const rows = (reading.statement?.rows ?? []).map(({ date, amount_cents, description }) => ({
    date,
    amount_cents,
    description,
  }));
  const note = describeLeftOut(reading.statement?.left_out ?? []);
  if (reading.outcome === "held") return { ...(await conclude(desk, document, rows, reading, note)), basis };

  const posted = await postRows(desk, document, reading);
  const kept = basis && posted.result === "posted" ? await rememberAnswer(desk, document, basis) : basis;
  const entered = grossRows(reading.statement);
  const input = { kind: document.kind, rows: entered.length, total_cents: -sumOf(entered) };
  return { ...(await conclude(desk, document, rows, { input, result: posted }, note)), basis: kept };
}

export const transactionsOf = (entries: LedgerEntry[]): Transaction[] =>
  entries.flatMap(({ date, amount_cents, check_number, payee }) => {
    const description = [check_number && `Check ${check_number}`, payee].filter(Boolean).join(" ");
    return date === null ? [] : [{ date, amount_cents: -amount_cents, description }];
  });

export async function postEntries(
  desk: Desk,
  document: ClaimedDocument,
  entries: LedgerEntry[],
  { anew, rows, note }: { anew: boolean; rows: Transaction[]; note?: string | null },
): Promise<Outcome> {
  const input = { kind: "moms_ledger" as const, rows: entries.length, total_cents: sumOf(entries) };
  const result = await desk.books.postLedger({ document_id: document.id, entries, anew });
  return conclude(desk, document, rows, { input, result }, note);
}

export async function postLedger(desk: Desk, document: ClaimedDocument, text: DocumentText): Promise<Outcome> {
  const { reading, basis } = await readRemembering(desk, document, (options) =>
    desk.services.readLedger(text, options),
  );
  if (reading.outcome === "unreadable") return unreadable(document, reading.reason);
  const rows = transactionsOf(reading.entries);
  if (reading.outcome === "held") return { ...(await conclude(desk, document, rows, reading)), basis };
  return { ...(await postEntries(desk, document, reading.entries, { anew: document.reclassified, rows })), basis };
}
