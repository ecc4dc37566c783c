// A lesson answers for its own payee, so with it in sight no general rule could ever do better on that payee's cases.
import type { Directory } from "../../finance/contracts/directory.ts";
import type { Lesson } from "../../finance/contracts/lessons.ts";
import { readPayee } from "../../finance/guess/payee.ts";
import { FIRST_VENDOR_RULES, readVendor } from "../../finance/receipt/vendor/vendor-name.ts";
import { normalizeVendor, vendorIndexOf, vendorsOf } from "../../finance/vendors.ts";
import type { Setting } from "../../loop/contracts/agent-package.ts";
import { type PaymentTask, vendorPaid } from "./payments.ts";
import { directoryOf, type ReceiptTask } from "./reading.ts";

/** One payee's cases are one piece of evidence. */
export const payeeIdentity = (name: string): string => `payee:${normalizeVendor(name) || name}`;

/** A name that the operator declared is no case's doing, and an answer that uses it is right. */
const isDeclaredName = ({ kind, case_id }: Lesson): boolean =>
  case_id === null && (kind === "name" || kind === "alias" || kind === "merged_key");

/** The same directory, if nothing in it is hidden. */
export function withoutLessons(directory: Directory, isHidden: (payee: string, lesson: Lesson) => boolean): Directory {
  const names = new Map(directory.vendors.map(({ vendor_key, name }) => [vendor_key, name]));
  const nameOf = (lesson: Lesson): string =>
    "vendor_key" in lesson
      ? (names.get(lesson.vendor_key) ?? (("payee" in lesson && lesson.payee) || lesson.vendor_key))
      : lesson.kind === "income"
        ? lesson.payer
        : lesson.wording;
  const all = directory.lessons ?? [];
  const lessons = all.filter((lesson) => isDeclaredName(lesson) || !isHidden(payeeIdentity(nameOf(lesson)), lesson));
  return lessons.length === all.length ? directory : { ...directory, lessons, vendors: vendorsOf(lessons) };
}

/** Each directory is indexed anew, so payees are hidden a group at a time, and not one by one. */
const GROUPS = 16;
const groupOf = (payee: string): number => [...payee].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % GROUPS;

interface Views {
  taught: Set<string>;
  byGroup: Directory[];
}
const views = new WeakMap<Directory, Views>();

function viewsOf(directory: Directory): Views {
  const known = views.get(directory);
  if (known) return known;
  const made: Views = { taught: new Set(), byGroup: [] };
  withoutLessons(directory, (payee) => !made.taught.add(payee));
  views.set(directory, made);
  return made;
}

function payeeOf(task: ReceiptTask | PaymentTask, directory: Directory): string | null {
  if ("payment" in task) return vendorPaid(task, directory)?.name ?? readPayee(task.payment).payee;
  return readVendor(task.text, vendorIndexOf(directory), FIRST_VENDOR_RULES, directory.organisation).vendor;
}

/** What the books know, for one task. In an experiment its payee is a stranger to them. */
export function directoryFor(
  { world, mode }: Pick<Setting, "world" | "mode">,
  task: ReceiptTask | PaymentTask,
): Directory {
  const directory = directoryOf(world, task.entity);
  if (mode !== "experiment" || !directory.lessons?.length) return directory;
  const { taught, byGroup } = viewsOf(directory);
  const payee = payeeIdentity(payeeOf(task, directory) ?? "");
  if (!taught.has(payee)) return directory;
  const group = groupOf(payee);
  byGroup[group] ??= withoutLessons(directory, (other) => groupOf(other) === group);
  return byGroup[group];
}
