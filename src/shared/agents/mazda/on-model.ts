import { Currency } from "../../core/cents.ts";
import type { ContextRule } from "../../core/context-rule.ts";
import { findDates, withoutTime } from "../../core/dates.ts";
import type { DateOrder } from "../../core/time.ts";
import { centsOf, type Said, words } from "../../documents/contracts/evaluation.ts";
import { directoryFor } from "../../documents/contracts/hidden-lessons.ts";
import { isPayment } from "../../documents/contracts/payments.ts";
import {
  DOCUMENT_IS_DATA,
  type MazdaWorld,
  mayBeSent,
  quoted,
  ReceiptTask,
} from "../../documents/contracts/reading.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";
import { toLines } from "../../finance/receipt/lines.ts";
import { documentOrder } from "../../finance/receipt/purchase-date.ts";
import { readReceipt, receiptOrder } from "../../finance/receipt/reading.ts";
import { isOrganisation } from "../../finance/receipt/vendor/parties.ts";
import { asksOnlyOrder } from "../../finance/receipt/verdict.ts";
import { matchVendor, vendorIndexOf } from "../../finance/vendors.ts";
import type { OnModel, Setting } from "../../loop/contracts/agent-package.ts";
import type { JsonSchema } from "../../loop/contracts/model.ts";
import { parseJsonReply } from "../../loop/evaluators/json.ts";
import type { MazdaDeps } from "./contracts/deps.ts";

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

const FIELDS = ReceiptFields.keyof().options;

/** Closed, and with no bounds or formats, which some services refuse. */
const READING: JsonSchema = {
  type: "object",
  properties: Object.fromEntries(
    FIELDS.map((field) => [field, { type: [field === "total_cents" ? "integer" : "string", "null"] }]),
  ),
  required: FIELDS,
  additionalProperties: false,
};

/** What a reader must know of the books. */
export function booksBriefing(input: unknown, setting: Setting): string {
  const { wrapper } = setting;
  const task = ReceiptTask.parse(input);
  const directory = directoryFor(setting, task);
  const order = documentOrder(toLines(task)) ?? receiptOrder(task, directory, wrapper.context_strategy.rules);
  return [
    "The category is null or one of these keys:",
    ...directory.categories.map(({ key, name }) => `- ${key} (${name})`),
    ...(order ? [`A date that could be read either way is ${order}.`] : []),
  ].join("\n");
}

export const mazdaOnModel = (services: MazdaDeps): OnModel => ({
  admits: (input) => !isPayment(input) && mayBeSent(ReceiptTask.parse(input)),
  // A duplicate is a question about the books. Another reading could only hide it, by naming another vendor.
  // Nor can any reading settle the order of day and month.
  mayHelp: (judgement) =>
    !judgement.scorecard.some(({ name, result }) => name === "duplicate" && result !== "pass") &&
    !asksOnlyOrder(judgement),
  quote: quoted,
  output_schema: READING,

  briefing: (input, setting) => `${booksBriefing(input, setting)}\n${DOCUMENT_IS_DATA}`,

  pictures: (input) => services.paperwork.pictures(ReceiptTask.parse(input).picture),

  parse(reply, input, setting) {
    const { world, wrapper } = setting;
    const task = ReceiptTask.parse(input);
    return parseReading(
      reply,
      task,
      directoryFor(setting, task),
      wrapper.context_strategy.rules,
      (world as MazdaWorld).today,
    );
  },
});
