import { z } from "zod";
import { changedFacts } from "../../books/contracts/actions.ts";
import { booksCalled } from "../../books/contracts/entities.ts";
import { jsonDigest } from "../../core/digest.ts";
import { formatCents, MAX_CENTS, parseAmount } from "../../core/money.ts";
import { Refusal } from "../../core/refusal.ts";
import type { Suggestion, Tool } from "../../loop/contracts/agent-package.ts";
import { basisOf, changedBasis, type Subject } from "./actions/basis.ts";
import { approveByRule } from "./actions/blanket.ts";
import { actionOf } from "./actions/decide.ts";
import { byKeyOrName, findCategory, findTransaction } from "./actions/find.ts";
import { auditAction, noticeActions } from "./actions/post.ts";
import { stateInWords } from "./actions/state.ts";
import type { Basis, StoredAction } from "./contracts/actions.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { inSelected } from "./entity-names.ts";
import { quoted } from "./figures/fact.ts";
import { messageIdOf, Question } from "./task.ts";

interface Draft extends Pick<StoredAction, "summary" | "impact_cents" | "posting"> {
  /** What it would do, without the wording. */
  identity: unknown[];
  /** With no posting, the books and accounts that it speaks of. */
  subjects?: Subject[];
}

type Source = Pick<StoredAction, "agent" | "tool" | "message_id">;

/** Whether an earlier action that would do the same stands for this suggestion too. */
function standsFor(earlier: StoredAction, { message_id }: Source, { posting }: Draft, basis: Basis[]): boolean {
  if (earlier.message_id === message_id) return true;
  if (changedBasis(earlier.basis, basis)) return false;
  if (earlier.posting && posting && changedFacts(earlier.posting, posting)) return false;
  const isUnposted = earlier.status === "pending" || (earlier.status === "approved" && earlier.books === "unchanged");
  if (isUnposted) return earlier.posting?.was === posting?.was;
  const inEffect = posting !== null && (!posting.in_books || posting.was === posting.category);
  return earlier.status !== "rejected" && !earlier.reversed_at && inEffect;
}

async function suggestionOf(services: ManagerDeps, source: Source, draft: Draft): Promise<Suggestion> {
  const { identity, subjects = [], ...effect } = draft;
  const { summary, impact_cents } = effect;
  if (source.message_id === null) return { summary, impact_cents, filing: null };
  const fingerprint = await jsonDigest([source.agent, source.tool, identity]);
  const basis = await basisOf(services, subjects);
  const alike = await services.actions.alike(fingerprint);
  // Not random: runs that make one suggestion at once must arrive at one id, to be counted and filed once.
  const fresh = `act_${(await jsonDigest([fingerprint, alike.length])).slice(0, 16)}`;
  const id = alike.findLast((earlier) => standsFor(earlier, source, draft, basis))?.id ?? fresh;

  async function file(given: unknown): Promise<Record<string, unknown>> {
    await services.actions.add({
      ...{ id, fingerprint, ...source, ...effect, basis, input: given as Record<string, unknown> },
      ...{ status: "pending", prepared_by: source.agent, created_at: services.now().toISOString() },
      ...{ decided_by: null, decided_at: null, reversed_by: null, reversed_at: null, reason: null },
      ...{ sent: false, owed: false, blocked: false },
      books: effect.posting?.in_books ? "unchanged" : "not_applicable",
      quickbooks: effect.posting ? "not_sent" : "not_applicable",
    });
    const filed = await actionOf(services, id);
    await auditAction(services, filed);
    const action = filed.message_id === source.message_id ? await approveByRule(services, filed) : filed;
    await noticeActions(services);
    return { held: stateInWords(action), action_id: id, status: action.status, summary: action.summary };
  }
  return { summary, impact_cents, filing: { id, file } };
}

const IN_WORDS = new Map(Object.entries({ certain: 1, "very high": 0.95, high: 0.9, medium: 0.6, low: 0.3 }));

const Label = z.string().trim().min(1).max(200);
/** QuickBooks' ids and account numbers are digits, which a model may give as a number. */
const Id = z.union([Label, z.int()]).transform(String);
const Figure = z.union([z.number(), z.string().trim().min(1).max(40)]);

const Confidence = Figure.describe("From 0 to 1")
  .transform((given) => {
    const text = String(given).toLowerCase();
    const figure = IN_WORDS.get(text) ?? Number(text.replace("%", ""));
    return figure > 1 || text.endsWith("%") ? figure / 100 : figure;
  })
  .pipe(z.number("expected a number from 0 to 1, or high, medium or low").min(0).max(1));

const centsInRange = (expected: string): z.ZodInt => z.int(expected).min(-MAX_CENTS).max(MAX_CENTS);

/** Only a field whose name ends in _cents is in cents. "1.250" could be either of two amounts, so it is neither. */
const Written = Figure.describe('An amount as on a statement, not in cents: "1250.00"')
  .transform((given) => parseAmount(given, "typed"))
  .pipe(centsInRange('expected an amount such as "1250.00"'));

/** A currency's sign says that it is not cents after all. Decimals alone leave that open. */
const Cents = Figure.describe("In cents: 1250 is 12.50")
  .transform((given) => {
    const text = String(given);
    if (/^-?\d+$/.test(text)) return Number(text);
    return /[\p{Sc}\p{L}]/u.test(text) ? (Written.safeParse(text).data ?? null) : null;
  })
  .pipe(centsInRange("expected whole cents, such as 1250 for 12.50").positive());

const Categorization = z.object({
  txn_id: Id.describe("An expense's id or id_light, or a QuickBooks purchase's id"),
  category: Label.describe("A category's key or name"),
  confidence: Confidence,
  reasoning: z.string().max(4_000),
  entity: Label.nullish().describe("Only for other books than the selected ones"),
});
const Break = z.object({ entity: Label, gl_account: Id, expected: Written, actual: Written });
const Settlement = z.object({ from_entity: Label, to_entity: Label, amount_cents: Cents });

async function categorization(
  services: ManagerDeps,
  input: z.output<typeof Categorization>,
  question: Question,
): Promise<Draft> {
  const entities = await services.entities.list();
  const entity = inSelected(entities, question, input.entity);
  const found = await findTransaction(services, input.txn_id, entity);
  const { amount_cents, description } = found;
  const { categories } = await services.books(found.entity).directory();
  const { key, name } = findCategory(categories, input.category);
  const was = categories.find((category) => category.key === found.was)?.name;
  const what = `${description}, ${found.date}, ${formatCents(amount_cents)} ${found.currency}`;
  const where = `${found.in_books ? "" : "the QuickBooks of "}${booksCalled(entities, found.entity)}`;
  return {
    identity: [found.entity, found.txn_id, key],
    summary: `Put ${what} in ${name}${was && found.was !== key ? ` instead of ${was}` : ""}, in ${where}.`,
    impact_cents: Math.abs(amount_cents),
    posting: { ...found, category: key, confidence: input.confidence },
  };
}

/** A name of several words could be a sentence of the model's, which must not read as ours. */
const asNamed = (label: string): string => (/^[\p{L}\p{N}_-]+$/u.test(label) ? label : quoted(label, 200));

/** The other side of a settlement may keep its books elsewhere, so a name that we do not know is only marked. */
const entityNamed = async (services: ManagerDeps, label: string): Promise<string> =>
  byKeyOrName(await services.entities.list(), label)?.key ?? `${asNamed(label)} (no books here)`;

async function reconciliationBreak(
  services: ManagerDeps,
  input: z.output<typeof Break>,
  question: Question,
): Promise<Draft> {
  const { gl_account, expected, actual } = input;
  if (expected === actual) throw new Refusal(422, "expected and actual are the same, so there is no break.");
  const entity = await entityNamed(
    services,
    inSelected(await services.entities.list(), question, input.entity) ?? input.entity,
  );
  const impact_cents = Math.abs(expected - actual);
  const figures = `expected ${formatCents(expected)}, actual ${formatCents(actual)}`;
  return {
    identity: [entity, gl_account.toLowerCase(), expected, actual],
    subjects: [{ entity, account: gl_account }],
    summary: `Record a break of ${formatCents(impact_cents)} in account ${asNamed(gl_account)} of ${entity}: ${figures}. No money moves.`,
    impact_cents,
    posting: null,
  };
}

async function settlement(services: ManagerDeps, input: z.output<typeof Settlement>): Promise<Draft> {
  const [from, to] = [await entityNamed(services, input.from_entity), await entityNamed(services, input.to_entity)];
  if (from === to) throw new Refusal(422, `from_entity and to_entity are both ${from}.`);
  return {
    identity: [from, to, input.amount_cents],
    subjects: [from, to].map((entity) => ({ entity, account: null })),
    summary: `Record a draft settlement of ${formatCents(input.amount_cents)} from ${from} to ${to}. No money moves.`,
    impact_cents: input.amount_cents,
    posting: null,
  };
}

/** The tools whose calls wait in the pending actions. */
export function heldTools(services: ManagerDeps, agent: string): Tool[] {
  const held = <Input>(
    name: string,
    input: z.ZodType<Input>,
    draft: (services: ManagerDeps, input: Input, question: Question) => Promise<Draft>,
  ): Tool => ({
    name,
    class: "EXTERNAL_REVERSIBLE",
    input,
    hold: async (parsed, { subject, input: asked }) =>
      suggestionOf(
        services,
        { agent, tool: name, message_id: messageIdOf(subject) },
        await draft(services, parsed as Input, Question.parse(asked)),
      ),
    run: () => Promise.reject(new Error(`${name} is held for review, and is never run.`)),
  });
  return [
    held("suggest_categorization", Categorization, categorization),
    held("flag_reconciliation_break", Break, reconciliationBreak),
    held("draft_intercompany_settlement", Settlement, settlement),
  ];
}
