import type { Books, Purchase } from "../../books/contracts/books.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Check, Judgement } from "../../core/verdict.ts";
import type { Directory } from "../../finance/contracts/directory.ts";
import { ReceiptFields } from "../../finance/contracts/receipt.ts";
import { guessPayment } from "../../finance/guess/guess.ts";
import { layoutsFor, receiptOrder } from "../../finance/receipt/reading.ts";
import { duplicateCheck, toCheck, toJudgement } from "../../finance/receipt/verdict.ts";
import { verifyFigures } from "../../finance/receipt/verify.ts";
import { vendorIndexOf } from "../../finance/vendors.ts";
import { verifyCategory, verifyVendor } from "../../finance/verifiers.ts";
import type { Answer, Setting } from "../../loop/contracts/agent-package.ts";
import { CHOSEN_CATEGORY } from "../contracts/evaluation.ts";
import { FIRST_WRAPPER } from "../contracts/first-wrapper.ts";
import { directoryFor } from "../contracts/hidden-lessons.ts";
import { directoryOf, type MazdaWorld, ReceiptTask } from "../contracts/reading.ts";
import { toPurchase } from "./purchase.ts";

interface Examined {
  checks: Check[];
  purchase: Purchase | null;
}

const failed = (name: string, detail: string): Examined => ({
  checks: [{ name, result: "fail", detail, evidence: [] }],
  purchase: null,
});

/** Notes a category that the first wrapper would not have given, since the watch holds only such a one against a revision. */
function chosenCategory(
  { text }: ReceiptTask,
  { vendor, vendor_key, category }: ReceiptFields,
  directory: Directory,
): Check[] {
  if (category === null || vendorIndexOf(directory).byKey.get(vendor_key ?? "")?.category === category) return [];
  const first = guessPayment(
    { source: "receipt", name: vendor, text },
    directory,
    FIRST_WRAPPER.context_strategy.rules,
  );
  return first.category === category
    ? []
    : [toCheck(CHOSEN_CATEGORY, "pass", "A learned rule or the model chose the category.")];
}

function examine({ subject, input, output }: Answer, known: Directory, setting: Setting): Examined {
  const task = ReceiptTask.parse(input);
  const directory = setting.mode === "experiment" ? directoryFor(setting, task) : known;
  const fields = ReceiptFields.safeParse(output).data;
  if (!fields) return failed("output", "The agent's answer is not a reading of a receipt.");
  if (fields.total_cents === null && fields.date === null) {
    return failed("document", "No total and no date were found, so this may not be a receipt or an invoice.");
  }
  // From the wrapper the judge takes which line is meant, and how to read a date that nothing else settles.
  const { rules } = setting.wrapper.context_strategy;
  const options = {
    rules,
    layouts: layoutsFor(task, directory, rules),
    date_order: receiptOrder(task, directory, rules),
    currency: directory.settings.currency,
    organisation: directory.organisation,
    today: (setting.world as MazdaWorld).today,
  };
  const checks = [
    ...verifyFigures(task, fields, options),
    verifyVendor(task.text, fields, vendorIndexOf(directory), directory.organisation),
    verifyCategory(fields, directory),
    ...chosenCategory(task, fields, directory),
  ];
  return { checks, purchase: toPurchase(subject, task, fields) };
}

function examineSafely(answer: Answer, directory: Directory, setting: Setting): Examined {
  try {
    return examine(answer, directory, setting);
  } catch (error) {
    return failed("judge", `The reading could not be checked: ${messageOf(error)}`);
  }
}

/** Checks readings against their documents and the books: two calls to each entity's books, however many there are. */
export async function judgeReceipts(
  books: (entity: string) => Books,
  answers: Answer[],
  setting: Setting,
): Promise<Judgement[]> {
  const scorecards = new Map<Answer, Check[]>();
  for (const [entity, group] of Map.groupBy(answers, ({ input }) => ReceiptTask.safeParse(input).data?.entity ?? "")) {
    const { organisations, date_orders } = setting.world as MazdaWorld;
    const directory =
      setting.mode === "live"
        ? {
            ...(await books(entity).directory()),
            organisation: organisations?.[entity],
            date_orders: date_orders?.[entity],
          }
        : directoryOf(setting.world, entity);
    const examined = group.map((answer) => ({ answer, ...examineSafely(answer, directory, setting) }));
    for (const { answer, checks } of examined) scorecards.set(answer, checks);

    // A case is already in the books as its own expense, and an experiment must not read the live books.
    if (setting.mode === "experiment") continue;
    const claims = examined.flatMap(({ checks, purchase }) => (purchase ? [{ checks, purchase }] : []));
    if (claims.length === 0) continue;
    const findings = await books(entity).findDuplicates(claims.map((claim) => claim.purchase));
    for (const [position, finding] of findings.entries()) claims[position]?.checks.push(duplicateCheck(finding));
  }
  return answers.map((answer) => toJudgement(scorecards.get(answer) ?? []));
}
