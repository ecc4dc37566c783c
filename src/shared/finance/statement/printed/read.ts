import {
  type LeftOut,
  MAX_STATEMENT_ROWS,
  type Statement,
  type StatementOptions,
  type StatementReading,
  type StatementRow,
} from "../../contracts/statement.ts";
import type { DocumentText } from "../../contracts/text.ts";
import { countryOrder, isDotted } from "../../country.ts";
import { isTwoWay } from "../../date-order.ts";
import { WRITTEN_WITH_DOLLAR } from "../../receipt/currency.ts";
import { currencyIn, headingCurrency } from "../currency.ts";
import { conclude, type Doubt, quoted } from "../outcome.ts";
import { newRow } from "../sections.ts";
import { isSavings } from "../wording.ts";
import { type Day, nearest, settleDays } from "./days.ts";
import type { Part } from "./gather.ts";
import {
  accountType,
  datesOf,
  faintDate,
  faintYear,
  isOutside,
  misreadDate,
  ownOrder,
  periodOf,
  readDating,
  titleYear,
} from "./head.ts";
import { asBalance, type Line, placeLines } from "./lines.ts";
import { scanLines } from "./scan.ts";
import { areConsecutive, type Settled, settle, splitLoans } from "./settle.ts";
import { checkNumberIn, PAGE_FURNITURE, wordsOf } from "./wording.ts";

/** The heading over what a shop abroad charged. */
const FOREIGN = /\b(?:foreign|original|local)(?: \S+){1,3}/gi;
const DECLARED =
  /(?:^| {2}|\baccount )currency(?: of account)?[ :]+(\S+(?: \S+)?)|\b(?:amounts|balances|figures)(?: (?:are|shown|stated)){0,2} in (\S+(?: \S+)?)|\b(?:balance|amount) \(?([A-Z]{3})\b/i;

/**
 * The currencies that a statement gives as its own: on its amounts and balances, else over its columns, else in its
 * letterhead. A description may name any, and is not looked at.
 */
function currenciesOf(parts: Part[], letterhead: Line[], books = "USD"): string[] {
  const drafts = parts.flatMap((part) => part.drafts);
  const figures = [...drafts.map(({ amount }) => amount), ...parts.flatMap(({ opening }) => opening ?? [])];
  const declared = ({ text }: Line): string | null => {
    const [, ...named] = DECLARED.exec(text.replace(FOREIGN, "")) ?? [];
    return currencyIn(named.join("") || (/(?:^| )([A-Z]{1,2}\$|[€£₹]) ?\d[\d,]*\.\d\d/.exec(text)?.[1] ?? ""));
  };
  const places = [
    () => [...new Set(figures.map(({ unit }) => unit))].map((unit) => currencyIn(unit ?? "")),
    () =>
      [...new Set(drafts.map(({ columns }) => columns?.text))].map((text) =>
        headingCurrency(text?.replace(FOREIGN, "").slice(-80) ?? ""),
      ),
    () => letterhead.map(declared),
  ];
  for (const place of places) {
    const codes = new Set(place().filter((code) => code !== null));
    if (codes.size > 0) return [...codes];
  }
  return figures.some(({ unit }) => unit === "$") && !WRITTEN_WITH_DOLLAR.has(books) ? ["USD"] : [];
}

const ACCEPT = "Compare the rows with the paper, then answer accept to post them as read.";
const NO_ROWS = "No transactions were found: a row needs a date, a description and an amount with cents.";

function toRows({ part, amounts }: Settled, dates: Map<Day, string | null>, several: boolean): StatementRow[] {
  return part.drafts.flatMap((draft, at) => {
    const [date, posted_date = null] = draft.days.flatMap((day) => dates.get(day) ?? []).sort();
    const amount_cents = amounts[at];
    if (!date || !amount_cents) return [];
    const { line } = draft;
    const check_number = amount_cents < 0 ? draft.check_number : null;
    const kind = amount_cents > 0 ? "Deposit" : draft.listed ? "Check" : "";
    const bare = check_number ? `Check ${check_number}` : `${kind} ${draft.description}`.trim();
    const description = /[a-z]{2}/i.test(draft.description) ? draft.description : bare;
    const account = several ? part.account : null;
    return newRow({ date, posted_date, amount_cents, description, check_number, account, line });
  });
}

function leftOut({ part, balanced }: Settled): LeftOut[] {
  const spare = balanced ? part.unread.filter(({ priced }) => priced) : [];
  return [...part.aside, ...spare.map(({ line }) => ({ line, why: "unread, and the balances agree without it" }))];
}

/** What stands between well-formed rows and the books, short of a person's word that they are right. */
function unproven(parts: Settled[], statement: Statement, ocr: boolean): string | null {
  const miss = parts.find((each) => each.miss !== null)?.miss;
  if (miss) return miss;
  const stray = statement.rows.find((row) => isOutside(row.posted_date ?? row.date, statement.period));
  if (stray) return `Line ${(stray.line ?? 0) + 1} is dated ${stray.date}, outside the statement's period.`;
  const open = parts.filter(({ confirmed }) => !confirmed);
  if (ocr && open.length > 0) return "The rows were read by OCR, and no printed total or balance confirms them all.";
  const undated = open.flatMap(({ part }) => part.drafts).find((draft) => draft.undated);
  if (!undated) return null;
  return `Line ${undated.line + 1} has an amount but no date, and no total shows whether it is a row. If it is not, leave the line out. A program answers skip_lines.`;
}

/** Reads a statement that is laid out for the eye: a text PDF, a scan, or a scan's plain text. */
export function readPrinted(text: DocumentText, options: StatementOptions): StatementReading {
  if (text.lines.length > MAX_STATEMENT_ROWS) {
    return { outcome: "unreadable", reason: `It has over ${MAX_STATEMENT_ROWS} lines. Send a shorter period.` };
  }
  const { answer } = options;
  const lines = placeLines(text, new Set(answer.skip_lines));
  const texts = lines.map((line) => line.text);
  const account_type = accountType(texts);
  const card = account_type === "card";
  const dating = readDating(texts);
  const scanned = scanLines(lines, card, dating.range?.[1] ?? dating.issued);
  const drafts = scanned.parts.flatMap((part) => part.drafts);
  for (const draft of drafts) draft.check_number ??= checkNumberIn(draft.description);
  const quiet = scanned.parts.every(({ opening, closings }) => opening && opening.cents === closings[0]?.cents);
  if (drafts.length === 0 && !quiet) return { outcome: "unreadable", reason: NO_ROWS };

  const issuer = texts.slice(0, 5).find((line) => !PAGE_FURNITURE.test(line) && !/^\d/.test(line));
  const layout =
    issuer && scanned.columns ? `printed:${wordsOf(issuer).split(" ", 3).join(" ")}:${scanned.columns.name}` : null;
  const remembered = layout === null ? undefined : options.layouts[layout];
  const { accounts, loans } = splitLoans(scanned.parts);
  const parts = accounts.map((part) => {
    const kind = { card, bank: account_type === "bank" };
    const own = settle(part, { ...kind, money_out: answer.money_out });
    // An answer about one unknown heading says nothing of the next.
    return own.guess && !part.drafts.some(({ section }) => section?.rival)
      ? settle(part, { ...kind, money_out: answer.money_out ?? remembered?.money_out })
      : own;
  });

  // Several months in one file run from the start of the first to the end of the last.
  const lastStart = parts.at(-2)?.part.drafts.at(-1)?.line ?? Infinity;
  const lastRange = readDating(lines.filter(({ index }) => index > lastStart).map((line) => line.text)).range;
  if (dating.range && lastRange) dating.range = [dating.range[0], lastRange[1]];
  const rows = parts.flatMap(({ part }) => part.drafts);
  const days = rows.flatMap((draft) => draft.days);
  const letterhead = lines.filter(({ index }) => index < (drafts[0]?.line ?? 0));
  const currencies = currenciesOf(
    parts.map(({ part }) => part),
    letterhead,
    options.currency,
  );
  const origin = [...letterhead.map((line) => line.text), ...currencies.map((code) => `(${code})`)].join("\n");
  const own =
    ownOrder(days, dating) ?? (days.some(isTwoWay) ? countryOrder(origin, isDotted(days[0]?.text ?? "")) : null);
  const date_order = remembered?.date_order ?? options.date_order;
  const { order, finding, doubt: unordered } = settleDays(days, own, { ...options, date_order });
  const dates = datesOf(days, dating, order, answer.year) ?? datesOf(days, dating, order, titleYear(texts));
  if (!dates) {
    const reason = "The statement prints no year. Give the year of its last row.";
    return { outcome: "held", layout, statement: null, question: "year", reason };
  }

  const several = new Set(parts.map(({ part }) => part.account)).size > 1;
  const chained = !several && areConsecutive(parts, card);
  const opening = chained ? parts[0]?.part.opening : null;
  const read = parts.flatMap((part) => toRows(part, dates, several));
  const titles = letterhead.map((line) => line.text);
  const saves = !card && isSavings(titles, read);
  const statement: Statement = {
    account: several ? null : (parts[0]?.part.account ?? null),
    account_type: saves ? "savings" : account_type,
    currency: answer.currency ?? currencies[0] ?? null,
    period: periodOf(dating, order),
    opening_cents: opening ? asBalance(opening, card) : null,
    closing_cents: chained ? (parts.at(-1)?.closing ?? null) : null,
    rows: read,
    on_paper: true,
    left_out: [
      ...parts.flatMap(leftOut),
      ...loans.flatMap((loan) => loan.drafts.map(({ line }) => ({ line, why: "in a loan's account" }))),
    ],
  };

  let doubt: Doubt | null = unordered;
  const unread = [
    ...parts.flatMap(({ part, confirmed, balanced }) =>
      part.unread.filter(({ priced, leads }) => leads || (!balanced && (priced || !confirmed))),
    ),
    ...rows.filter((draft) => draft.days.some((day) => !dates.get(day))),
  ];
  if (unread[0]) {
    const { line } = unread[0];
    const next = unread.slice(1, 11).map((each) => each.line + 1);
    const others = next.length > 0 ? ` (nor can ${next.join(", ")})` : "";
    const shown = text.lines[line]?.text.replace(/\s+/g, " ").slice(0, 100);
    doubt ??= {
      question: "skip_lines",
      reason: `Line ${line + 1} looks like a row but cannot be read${others}: "${shown}". Send a clearer copy, or leave the line out if it is no transaction. A program answers skip_lines.`,
    };
  }
  const unsigned = parts.some(({ guess, miss }) => guess && miss === null);
  const rival = drafts.find(({ section }) => section?.rival)?.section?.rival;
  const which = rival ? `whether the rows under ${quoted(rival.text)}` : "which rows";
  if (unsigned)
    doubt ??= {
      question: "money_out",
      reason: `Nothing shows ${which} are money out. Say whether money spent is positive or negative in this file. A program answers money_out.`,
    };
  if (currencies.length > 1 && !answer.currency) {
    const reason = `The statement shows amounts in ${currencies.join(" and ")}. Give the three-letter code of the account's own currency, or send each account's pages alone.`;
    doubt ??= { question: "currency", reason };
  }
  const ocr = text.source === "ocr";
  const dateOf = (day: Day): string =>
    dates.get(day) ?? nearest(day, order, statement.rows[0]?.date ?? options.today) ?? "";
  const misread = ocr
    ? (parts.flatMap((part) => misreadDate(part, dateOf, statement) ?? faintDate(part, text.lines) ?? [])[0] ??
      faintYear(days, dating, text.lines))
    : null;
  const gap = answer.accept ? null : (unproven(parts, statement, ocr) ?? misread);
  if (gap) doubt ??= { question: "accept", reason: `${gap} ${ACCEPT}` };
  if (answer.accept && parts.some(({ guess }) => guess)) {
    doubt ??= {
      question: "money_out",
      reason:
        "The totals do not show which rows are money out. Say whether money spent is positive or negative in this file. A program answers money_out.",
    };
  }
  return conclude({ layout, statement, dating: finding }, doubt);
}
