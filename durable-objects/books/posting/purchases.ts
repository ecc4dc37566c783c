import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Posting, Purchase } from "../../../src/shared/books/contracts/books.ts";
import { Cents, Currency } from "../../../src/shared/core/cents.ts";
import { formatCents } from "../../../src/shared/core/money.ts";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { CalendarDate } from "../../../src/shared/core/time.ts";
import { isReadBy } from "../../../src/shared/finance/contracts/kinds.ts";
import type { DuplicateFinding } from "../../../src/shared/finance/contracts/marks.ts";
import type { Change } from "../change.ts";
import type { DirectoryCache } from "../directory/directory.ts";
import { reread } from "../editing/lasting.ts";
import { lockedAmong } from "../editing/locks.ts";
import { type Evidence, evidenceBy, evidenceOf, evidenceOfPayee, getEvidence, newEvidence } from "../evidence.ts";
import { currentRow, getExpense } from "../expenses.ts";
import { filed, guessFor } from "../lessons/filing.ts";
import { revise } from "../matching/attachments.ts";
import { rivalOf } from "../matching/derive.ts";
import { displacedBy, type Earlier, referencesOf, watchReferences } from "./displacements.ts";
import { withdraw } from "./documents.ts";
import { findMatch } from "./duplicates.ts";
import { place } from "./placement.ts";

/** A reading may come from a model, so the figures are checked once more at the door of the books. */
const Figures = z.object({ date: CalendarDate, total_cents: Cents, currency: Currency });

/** A reading as unlinked evidence, with only such a vendor as the books have now. */
function toEvidence(directory: DirectoryCache, { document_id, kind, fields, marks }: Purchase): Evidence {
  const figures = Figures.safeParse(fields);
  if (!figures.success) {
    const causes = figures.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
    throw new Refusal(422, `The books cannot take this reading (${causes.join("; ")}).`);
  }
  const vendor = directory.vendor(fields.vendor_key) ?? directory.match(fields.vendor);
  return newEvidence({
    id: document_id,
    document_id,
    kind,
    date: figures.data.date,
    amount_cents: figures.data.total_cents,
    currency: figures.data.currency,
    vendor: fields.vendor,
    vendor_key: vendor?.vendor_key ?? null,
    marks,
  });
}

/** With its payee and its category. The reader's own category is a guess too, unless it only repeats the vendor's. */
export function toFiledEvidence(directory: DirectoryCache, purchase: Purchase): Evidence {
  const evidence = toEvidence(directory, purchase);
  const guess = purchase.guess ?? guessFor(directory, evidence);
  const { category } = purchase.fields;
  const isOwn =
    directory.isCategory(category) &&
    ![guess, directory.vendor(evidence.vendor_key)].some((other) => other?.category === category);
  return filed(directory, evidence, isOwn ? { ...guess, category, reason: null } : guess);
}

export function findDuplicate(sql: SqlStorage, directory: DirectoryCache, purchase: Purchase): DuplicateFinding {
  const unit_id = getEvidence(sql, purchase.document_id)?.unit_id ?? purchase.document_id;
  // Figures that cannot be posted duplicate nothing; posting says what is wrong with them.
  const postable = Figures.safeParse(purchase.fields).success;
  const match = postable ? findMatch(sql, { ...toEvidence(directory, purchase), unit_id }) : null;
  return {
    exact_duplicate_expense_id: match?.relation === "exact" ? match.expense_id : null,
    fuzzy_duplicate_expense_id: match?.relation === "fuzzy" ? match.expense_id : null,
  };
}

function postingOf(sql: SqlStorage, id: string, result: "inserted" | "already_attached", earlier: Earlier): Posting {
  const evidence = getEvidence(sql, id);
  if (!evidence?.expense_id) throw new Error(`The purchase ${id} has no expense.`);
  const { expense_id } = evidence;
  const after = referencesOf(currentRow(sql, expense_id));
  const before = earlier.get(expense_id);
  return {
    result: rivalOf(evidence, evidenceOf(sql, expense_id)) ? "conflicted" : result,
    expense_id,
    before: before === undefined ? after : before,
    after,
    displaced: displacedBy(sql, id, earlier),
    ...(evidence.filing?.lesson && evidence.category && { taught_category: evidence.category }),
  };
}

export function settledPurchases(sql: SqlStorage, document_ids: string[]): Record<string, "closed" | "edited"> {
  const posted = evidenceBy(sql, "id", document_ids);
  const locked = lockedAmong(
    sql,
    posted.map(({ expense_id }) => expense_id),
  );
  return Object.fromEntries(
    posted.flatMap(({ id, expense_id, vouched }): [string, "closed" | "edited"][] =>
      vouched.amount_cents || vouched.date ? [[id, "edited"]] : locked.has(expense_id) ? [[id, "closed"]] : [],
    ),
  );
}

export function openPurchases(sql: SqlStorage, vendor_key: string, limit: number): string[] {
  const ids = evidenceOfPayee(sql, vendor_key)
    .filter(({ kind }) => isReadBy(kind, "purchase"))
    .sort((a, b) => b.date.localeCompare(a.date))
    .map(({ id }) => id);
  const settled = settledPurchases(sql, ids);
  return ids.filter((id) => !settled[id]).slice(0, limit);
}

function mend(change: Change, posted: Evidence, read: Evidence): void {
  const { vouched } = posted;
  const { kind, date, amount_cents, currency, marks, vendor, vendor_key, filing } = read;
  const mended = {
    ...{ ...posted, kind },
    ...(!vouched.date && { date }),
    ...(!vouched.amount_cents && { amount_cents, currency, marks }),
    ...(!vouched.vendor_key && { vendor, vendor_key }),
  };
  const after = filed(change.directory, mended, filing?.guess);
  if (!isDeepStrictEqual(after, posted)) place(change, posted, after);
}

export function postPurchase(change: Change, purchase: Purchase): Posting {
  const { document_id, kind } = purchase;
  const earlier = watchReferences(change);
  const posted = getEvidence(change.sql, document_id);
  if (posted) {
    if (posted.kind !== kind) revise(change, { save: [{ ...posted, kind }] });
    const { date } = purchase.fields;
    const isCorrected = posted.vouched.date && !posted.decided.date;
    if (purchase.mends || purchase.marks.lessons || posted.marks.lessons)
      mend(change, posted, toFiledEvidence(change.directory, purchase));
    else if (purchase.anew && date !== posted.date && !isCorrected) place(change, posted, { ...posted, kind, date });
    return postingOf(change.sql, document_id, "already_attached", earlier);
  }

  const evidence = toFiledEvidence(change.directory, purchase);
  const match = findMatch(change.sql, evidence);
  if (match?.relation !== "fuzzy") {
    withdraw(change, document_id);
    const { restore, finish } = reread(change, document_id);
    revise(change, { save: [restore({ ...evidence, unit_id: match?.unit_id ?? evidence.unit_id })] });
    finish();
    return postingOf(change.sql, document_id, "inserted", earlier);
  }

  const { id, description, date, amount_cents, currency } = getExpense(change.sql, match.expense_id);
  const reason =
    `This may be a duplicate of the expense ${id} (${description}, ${date}, ${formatCents(amount_cents)} ${currency}). ` +
    "Confirming it posts it as a separate purchase.";
  return { result: "held", reason, duplicate_of: id };
}
