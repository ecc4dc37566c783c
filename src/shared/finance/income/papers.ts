// Reads a deposit slip, a count sheet or a gift notice. A list with an amount that cannot be read is held.

import { findDates } from "../../core/dates.ts";
import { addUp, type FoundAmount, findAmounts, parseAmount } from "../../core/money.ts";
import type { DateOrder } from "../../core/time.ts";
import type { IncomePaperKind, IncomePaperReading } from "../contracts/income.ts";
import type { Cell, DocumentText } from "../contracts/text.ts";
import { asksForMoney, findIncomeKind } from "../kinds/no-spending.ts";
import { SIGNS } from "../receipt/currency.ts";
import { isOrganisation } from "../receipt/vendor/parties.ts";
import { scientific } from "../statement/cells.ts";
import { type Doubt, quoted } from "../statement/outcome.ts";
import { categoryInWords, DONATIONS } from "./categories.ts";
import {
  ASIDE,
  fundIn,
  giftsSummingTo,
  isHeading,
  linesOf,
  type PaperLine,
  readItems,
  type Unread,
} from "./gift-list.ts";
import { giverName } from "./givers.ts";

/** A longer paper is only filed. */
const MAX_LINES = 600;
const MAX_LINE_LENGTH = 400;

type Figures = Pick<IncomePaperReading, "total_cents" | "net_cents" | "gifts"> & { doubt?: Doubt };

const amountOn = (line: PaperLine | undefined): FoundAmount | undefined => findAmounts(line?.text ?? "").at(-1);

/** A spreadsheet prints a round total with no cents. */
const centsOn = (line: PaperLine | undefined): number | null => {
  const last = line?.cells.findLast(({ text }) => text)?.text ?? "";
  const number = scientific(last);
  const cents = number === null ? (amountOn(line)?.cents ?? parseAmount(last)) : parseAmount(number);
  return cents === null ? null : Math.abs(cents);
};

function netOf(lines: PaperLine[], total_cents: number): number | null {
  const priced = (label: RegExp): number | null =>
    centsOn(lines.find((line) => label.test(line.words) && amountOn(line)));
  const net_cents = priced(/^net\b/) ?? total_cents - (priced(/^less\b|\bfees?$/) ?? 0);
  return net_cents > 0 && net_cents < total_cents ? net_cents : null;
}

const unreadDoubt = ({ line, written }: Unread): Doubt => ({
  question: "skip_lines",
  reason: `Line ${line + 1} has ${written ? quoted(written) : "nothing"} where a gift's amount should be. Void this and send a corrected file, or leave the line out. A program answers skip_lines with ${line + 1}.`,
});

function readList(lines: PaperLine[], kind: IncomePaperKind): Figures | null {
  const { items, unread, sums } = readItems(lines);
  const totals = sums.filter(({ words }) => !ASIDE.test(words));
  const priced = totals.filter((line) => amountOn(line) ?? /^(?:grand )?total$/.test(line.words));
  const listed = addUp(items.map(({ amount_cents }) => amount_cents));
  // The sum of one kind of tender is not the paper's total.
  const whole = priced.filter(
    ({ words }) => !/\b(?:cash|checks|cheques|coins?|currency|items)$|^(?:cash|checks) total/.test(words),
  );
  const total_cents = whole.length > 0 ? Math.max(...whole.map((line) => centsOn(line) ?? 0)) : listed;
  if (total_cents <= 0 && unread.length === 0) return null;
  const title = lines
    .slice(0, 4)
    .filter((line) => !amountOn(line) && /\b(?:count|tally|sheet|proceeds)\b/.test(line.words));
  const usual =
    kind === "count_sheet" ? (categoryInWords(title.map(({ words }) => words).join(" ")) ?? DONATIONS) : null;
  const found = giftsSummingTo(items, total_cents);
  const gifts = found.length > 0 ? found : [{ amount_cents: total_cents, giver: null, fund: null, category: null }];
  // Where the other lines make up the stated total, this one holds no money. Of a slip only the total is needed.
  const [missed] = whole.length > 0 && (found.length > 0 || kind === "deposit_slip") ? [] : unread;
  return {
    ...(missed && { doubt: unreadDoubt(missed) }),
    total_cents,
    net_cents: netOf(lines, total_cents),
    gifts: gifts.map((gift) => ({ ...gift, category: gift.category ?? usual })),
  };
}

const NAME = "(\\p{Lu}[\\p{L}.'’-]{0,30}(?: (?:and |& |of |de |van )?\\p{Lu}[\\p{L}.'’-]{0,30}){0,6})";
const GIVER_FIELD =
  /^(?:donor|giver|contributor|donated by|given by|received from|sender|payer)(?: name)?(?: ?:|\s{2})\s*([^<(@\d]{2,100})/i;
const GIVER_IN_TEXT = [
  new RegExp(
    `(?:[Rr]eceived|[Dd]onation|[Gg]ift|[Gg]rant|[Cc]ontribution|[Pp]ayment)\\b.{0,60}?\\b[Ff]rom (?:the )?${NAME}`,
    "u",
  ),
  new RegExp(`${NAME} (?:has |just |has just )?(?:sent you|paid you|donated|gave|made a|is pleased to)\\b`, "u"),
];
const FUND_FIELD =
  /^(?:fund|designation|designated (?:for|to)|restricted (?:to|for)|restriction|purpose)(?: name)?(?: ?:|\s{2})\s*(.{2,100})/i;
const FUND_IN_TEXT = new RegExp(`\\b(?:for|to|toward|towards) (?:the|your) ${NAME} [Ff]und\\b`, "u");
const GIVEN = /\b(?:donation|gift|grant|contribution|received|sent you|paid you|donated|amount|gross)\b/;

function readNotice(lines: PaperLine[], organisation: string | undefined): Figures | null {
  const priced = lines.filter((line) => amountOn(line) && !/^net\b/.test(line.words));
  const stated = priced.find(({ words }) => GIVEN.test(words) && !/\bto date\b|\bfees?$/.test(words)) ?? priced[0];
  const total_cents = findAmounts(stated?.text ?? "")[0]?.cents ?? 0;
  if (total_cents <= 0) return null;
  const prose = lines.map(({ text }) => text).join(" \n");
  const field = (label: RegExp): string | undefined =>
    lines.map(({ text }) => label.exec(text)?.[1]?.split(/\s{2}/)[0]).find(Boolean);
  const isOther = (name: string | undefined): name is string =>
    name !== undefined && !(organisation && isOrganisation(name, organisation));
  const isGrant = /\bgrant\b/.test(prose) || /\bGrant (?:[Aa]ward|[Aa]mount|[Nn]o)/.test(prose);
  const said = GIVER_IN_TEXT.map((form) => form.exec(prose)?.[1]?.replace(/(?<=\p{L}{3})\.(?: .*)?$/u, ""));
  // A funder writes on its own letterhead, and a platform's names no giver.
  const letterhead = isGrant && !/[\d:]|\bgrant\b/i.test(lines[0]?.text ?? "") ? lines[0]?.text : undefined;
  const giver = giverName([field(GIVER_FIELD), ...said, letterhead].find(isOther));
  const designated = FUND_IN_TEXT.exec(prose)?.[1];
  const labelled = field(FUND_FIELD)?.trim();
  const fund = (labelled && fundIn(labelled)) ?? (designated ? `${designated} Fund` : null);
  const purpose = field(/^(?:memo|note|for|message)(?: ?:|\s{2})\s*(.{2,200})/i) ?? labelled ?? "";
  const isGift = /\b(?:donat|gift|contribut|tithe)/i.test(prose);
  const category = isGrant
    ? categoryInWords(`${giver ?? ""} grant`)
    : (categoryInWords(purpose) ?? (isGift ? DONATIONS : null));
  return {
    total_cents,
    net_cents: netOf(lines, total_cents),
    gifts: [{ amount_cents: total_cents, giver, fund, category }],
  };
}

/** The day on which the file was made says little of the day of the money. */
const STAMP = /\b(?:exported|generated|printed|downloaded)\b/;

const isWholeAmount = ({ text }: Cell): boolean => /^\d{1,6}$/.test(text);

function datesOf(lines: PaperLine[], order: DateOrder | null): string[] {
  const all = lines.flatMap((line) =>
    findDates(line.text)
      .filter(({ form }) => form !== "compact")
      .map(({ readings }) => ({ line, dates: order ? [readings[order]] : [...new Set(Object.values(readings))] })),
  );
  const unstamped = all.filter(({ line }) => !STAMP.test(line.words));
  const dated = unstamped.length > 0 ? unstamped : all;
  const own =
    dated.find(({ line }) => /^(?:deposit date|date (?:of deposit|deposited)|deposited on)\b/.test(line.words)) ??
    dated.find(({ line }) => !amountOn(line) && line.cells.length <= 3 && !line.cells.some(isWholeAmount));
  // With no date of its own, a list is no older than its last gift.
  return (own ?? dated.sort((a, b) => (a.dates[0] ?? "").localeCompare(b.dates[0] ?? "")).at(-1))?.dates ?? [];
}

const OF_GIVERS = /\b(?:donor|giver|contributor|envelope)s?\b/;
/** A processor's export has these, and is an account of its own. A bill has the last few. */
const OF_AN_ACCOUNT = /\b(?:fees?|net|gross|balance|debit|payout|status|transaction|payee|vendor|qty|quantity|price)\b/;

export interface FoundIncomePaper {
  reading: IncomePaperReading;
  /** It cannot be a purchase or a statement, whatever else it looks like. */
  sure: boolean;
  /** Why it cannot be taken as it was read. */
  doubt: Doubt | null;
}

interface Options {
  date_order: DateOrder | null;
  organisation?: string | undefined;
  /** From 1. */
  skip_lines?: number[] | undefined;
}

export function readIncomePaper(
  text: DocumentText,
  { date_order, organisation, skip_lines = [] }: Options,
): FoundIncomePaper | null {
  if (text.source === "json" || text.lines.length > MAX_LINES) return null;
  const clipped = text.lines.map((line) => ({ ...line, text: line.text.slice(0, MAX_LINE_LENGTH) }));
  const whole = clipped.map((line) => line.text).join("\n");
  // Most documents are receipts, and have none of these words.
  if (
    !/deposit|donor|donat|giver|giving|gift|grant|contribut|envelope|offering|tithe|count(?:ed|er|ing)?\b|tally|collect|proceeds|takings|paying|received|paid you|sent you/i.test(
      whole,
    )
  )
    return null;
  const lines = linesOf({ ...text, lines: clipped }).filter(
    ({ line, text }) => text !== "" && !skip_lines.includes(line + 1),
  );
  const heading = lines.slice(0, 15).find(isHeading)?.words ?? "";
  const isOfAccount = OF_AN_ACCOUNT.test(heading);
  const listsGivers = OF_GIVERS.test(heading) && !isOfAccount && !asksForMoney(whole);
  const found = findIncomeKind(whole);
  const kind =
    found?.kind === "gift_notice" && listsGivers
      ? "count_sheet"
      : (found?.kind ?? (listsGivers ? "count_sheet" : null));
  if (!kind) return null;
  const read = kind === "gift_notice" ? readNotice(lines, organisation) : readList(lines, kind);
  if (!read) return null;
  const { doubt = null, ...figures } = read;
  const sign = lines.map((line) => amountOn(line)?.sign).find((each) => each && each !== "$");
  const named = figures.gifts.filter(({ giver }) => giver).length;
  // Thanks for a gift read the same when the organisation gave it.
  if (kind === "gift_notice" && named === 0 && !found?.toUs) return null;
  const isAccounts = isOfAccount || /\b(?:statement|balance|withdrawals|register|ledger|refund\w*)\b/i.test(whole);
  const isShown =
    kind === "gift_notice"
      ? found?.toUs && named > 0
      : listsGivers || (found?.titled && !/\breceipt\b/i.test(whole) && named > 1);
  return {
    reading: { kind, dates: datesOf(lines, date_order), currency: SIGNS[sign ?? ""] ?? null, ...figures },
    sure: Boolean(isShown) && !isAccounts,
    doubt,
  };
}
