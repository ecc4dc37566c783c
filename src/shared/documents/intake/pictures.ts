import { booksOrder } from "../../finance/books-order.ts";
import { type Check, describeSetAside } from "../../finance/check/read.ts";
import { entriesKey } from "../../finance/contracts/entries.ts";
import type { StatementOptions } from "../../finance/contracts/statement.ts";
import type { DocumentText } from "../../finance/contracts/text.ts";
import { checkEntries, ledgerEntries } from "../../finance/ledger/picture.ts";
import { forBooks, withTyping } from "../../finance/ledger/typed.ts";
import type { ClaimedDocument } from "../contracts/documents.ts";
import { orderSources } from "../reading/date-order.ts";
import type { Desk } from "./desk.ts";
import { held, type Outcome } from "./outcome.ts";
import { postEntries, transactionsOf } from "./rows.ts";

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
