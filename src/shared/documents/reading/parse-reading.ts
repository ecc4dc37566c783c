import { z } from "zod";
import { Cents, Currency } from "../../core/cents.ts";
import type { ContextRule } from "../../core/context-rule.ts";
import { findDates, withoutTime } from "../../core/dates.ts";
import { parseAmount } from "../../core/money.ts";
import { CalendarDate, type DateOrder } from "../../core/time.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";
import { toLines } from "../../finance/receipt/lines.ts";
import { documentOrder } from "../../finance/receipt/purchase-date.ts";
import { isOrganisation } from "../../finance/receipt/vendor/parties.ts";
import { matchVendor } from "../../finance/vendors.ts";
import { jsonOf, parseJsonReply } from "../../loop/evaluators/json.ts";
import { receiptOrder } from "./date-order.ts";
import { readReceipt } from "./read.ts";
import { type ReceiptTask, vendorIndexOf } from "./task.ts";

/** Another agent's reading, as text or JSON. It is scored as it stands: the rules and the books fill nothing in. */
export function readingOf(output: unknown): ReceiptFields | null {
  const said = z.looseObject({}).safeParse(jsonOf(output)).data;
  if (!said) return null;
  return {
    vendor: words(said.vendor),
    vendor_key: words(said.vendor_key),
    date: CalendarDate.safeParse(words(said.date)).data ?? null,
    total_cents: Cents.safeParse(centsOf(said)).data ?? null,
    currency: Currency.safeParse(words(said.currency)).data ?? null,
    category: words(said.category),
  };
}

const MAX_FIELD_CHARACTERS = 200;
const NOTHING = /^(?:null|none|unknown|n\/a|)$/i;

type Said = Record<string, unknown>;

export function words(value: unknown): string | null {
  const text = typeof value === "string" ? value.trim().slice(0, MAX_FIELD_CHARACTERS).toWellFormed() : "";
  return NOTHING.test(text) ? null : text;
}

const amount = (value: unknown): number | null => parseAmount(typeof value === "number" ? value : String(value ?? ""));

/** A whole number is cents, as asked. One with a point or a currency sign can only be the amount as printed. */
export function centsOf({ total_cents, total }: Said): number | null {
  if (total_cents === undefined || total_cents === null) return amount(total);
  const text = typeof total_cents === "object" ? "" : String(total_cents).trim();
  return /^-?\d{1,12}$/.test(text) ? Number(text) || 0 : text ? amount(total_cents) : null;
}

/** A date that was copied as printed and can be read two ways is taken in the order that the rules settled, if any. */
function dateOf(value: unknown, byRules: string | null, task: ReceiptTask, order: DateOrder | null): string | null {
  const [found] = findDates(withoutTime(words(value) ?? ""));
  if (!found) return null;
  const { MDY, DMY } = found.readings;
  if (MDY === DMY || MDY === byRules) return MDY;
  if (DMY === byRules) return DMY;
  const settled = documentOrder(toLines(task)) ?? order;
  return settled && found.readings[settled];
}

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The judge lets an unknown vendor through, so a name that the document does not print gives way to its letterhead. */
function vendorOf(
  said: Said,
  text: string,
  directory: Directory,
  byRules: ReceiptFields,
): Pick<ReceiptFields, "vendor" | "vendor_key"> {
  const index = vendorIndexOf(directory);
  const name = words(said.vendor);
  const known =
    index.byKey.get(words(said.vendor_key) ?? "") ?? index.byKey.get(matchVendor(index, name ?? "")?.vendor_key ?? "");
  if (known) return { vendor: known.name, vendor_key: known.vendor_key };
  const printed =
    name !== null &&
    letters(name) !== "" &&
    letters(text).includes(letters(name)) &&
    !isOrganisation(name, directory.organisation);
  return printed ? { vendor: name, vendor_key: null } : { vendor: byRules.vendor, vendor_key: byRules.vendor_key };
}

/** The operator's rule for a vendor outranks a guess. A category that the books lack is kept, for the judge to refuse. */
function categoryOf(said: Said, vendor_key: string | null, { vendors, categories }: Directory): string | null {
  const rule = vendors.find((vendor) => vendor.vendor_key === vendor_key)?.category;
  const given = rule ?? words(said.category);
  if (given === null) return null;
  const named = categories.find(({ key, name }) => [key, name].map(letters).includes(letters(given)));
  return (categories.find(({ key }) => key === given) ?? named)?.key ?? given;
}

/**
 * A model's reply as a reading. It forgives form and vouches for nothing: the amount and the date are the model's own,
 * for the judge to check. A reply with no JSON object is given back as it came, and the judge holds it.
 */
export function parseReading(
  reply: string,
  task: ReceiptTask,
  directory: Directory,
  rules: readonly ContextRule[],
  today?: string,
): ReceiptFields | string {
  const json = parseJsonReply(reply);
  const value = Array.isArray(json) && json.length === 1 ? json[0] : json;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return reply;
  const said: Said = Object.fromEntries(
    Object.entries(value).filter(([, field]) => field === null || typeof field !== "object"),
  );
  const byRules = readReceipt(task, directory, rules, today);
  const vendor = vendorOf(said, task.text, directory, byRules);
  const fields = {
    ...vendor,
    date: dateOf(said.date, byRules.date, task, receiptOrder(task, directory, rules)),
    total_cents: centsOf(said),
    // Most receipts print only a sign, or nothing, and the model is told not to guess.
    currency: Currency.safeParse(words(said.currency)).data ?? byRules.currency,
    category: categoryOf(said, vendor.vendor_key, directory),
  };
  return ReceiptFields.safeParse(fields).data ?? reply;
}
