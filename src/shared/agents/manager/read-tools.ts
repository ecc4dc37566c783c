import { z } from "zod";
import { DEFAULT_ENTITY } from "../../books/contracts/entities.ts";
import { EXCEPTIONS, optional, type Snapshot } from "../../books/contracts/warehouse.ts";
import { PageQuery } from "../../core/page.ts";
import { Refusal } from "../../core/refusal.ts";
import { clip } from "../../core/wording.ts";
import type { Tool } from "../../loop/contracts/agent-package.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { ACCOUNTING_MANAGER, type Exchange } from "./contracts/mailbox.ts";
import { entitiesNamed, entityMeant, folded, inSelected } from "./entity-names.ts";
import { cite } from "./figures/cite.ts";
import { ReportAsk, readForManager } from "./figures/reports.ts";
import { type Lookup, Question } from "./task.ts";
import { readWarehouse, snapshotOf, WarehouseQuery } from "./warehouse.ts";

const EXCHANGES = 10;
const TEXT_CHARACTERS = 700;

const HistoryQuery = z.object({
  role: z.string().max(200).describe(`Whose mailbox, such as ${ACCOUNTING_MANAGER}`),
  since: z
    .string()
    .refine(
      (text) => /^\d{4}(-|$)/.test(text) && !Number.isNaN(Date.parse(text)),
      "expected YYYY-MM-DD, or an ISO time",
    )
    .describe("YYYY-MM-DD"),
  cursor: optional(PageQuery.shape.cursor).describe("An earlier result's next_cursor"),
});
type HistoryQuery = z.infer<typeof HistoryQuery>;

/** A reply that the judge or a person turned down must not be quoted again. */
function toEntry({ message, reply }: Exchange): object {
  const stands = reply && reply.status !== "held" && reply.rating?.verdict !== "bad";
  return {
    id: clip(message.id, 100),
    from: clip(message.from, 100),
    received_at: message.received_at,
    text: clip(message.text, TEXT_CHARACTERS),
    reply: stands ? clip(reply.text, TEXT_CHARACTERS) : null,
    delivery: stands ? reply.delivery : null,
  };
}

async function readHistory(services: ManagerDeps, { role, since, cursor }: HistoryQuery): Promise<object> {
  const roles = [...new Set([ACCOUNTING_MANAGER, ...(await services.agents.names())])];
  const agent = [folded(role), `${folded(role)}_manager`]
    .map((wanted) => roles.find((name) => folded(name) === wanted))
    .find(Boolean);
  if (!agent) throw new Refusal(404, `There is no role "${role}". There are: ${roles.join(", ")}.`);
  const query = { since: new Date(since).toISOString(), limit: EXCHANGES, cursor };
  const { items, next_cursor } = await services.mailboxes.list(agent, query);
  return { role: agent, messages: items.map(toEntry), next_cursor };
}

const PASSAGES = { searched: 6, in_context: 3 };
const SNAPSHOTS_IN_CONTEXT = 5;
const GROUPS_IN_CONTEXT = 6;

const SnapshotQuery = z.object({ entity: optional(z.string().max(200)).describe("The selected one unless given") });
const SearchQuery = z.object({ query: z.string().max(2_000).describe("Plain words") });

const NO_HISTORY = { messages: [], note: "No mailbox is read in an experiment." };

const fingerprint = (input: unknown): string | undefined => JSON.stringify(input)?.toLowerCase();

/** The books have moved on since a case was rated, so an experiment is told what the rated run was told. */
function readTool<Input>(
  name: string,
  input: z.ZodType<Input>,
  read: (input: Input, question: Question, isExperiment: boolean) => Promise<unknown>,
): Tool {
  return {
    name,
    class: "PURE",
    input,
    async run(given, { mode }, task) {
      const asked = input.parse(given);
      const question = Question.parse(task.input);
      const recorded = mode === "experiment" ? question.recorded : [];
      const same = recorded.find(
        (call) => call.name === name && fingerprint(input.safeParse(call.input).data) === fingerprint(asked),
      );
      return cite({ name, result: same ? same.result : await read(asked, question, mode === "experiment") }).shown;
    },
  };
}

async function rulesOf(services: ManagerDeps): Promise<{ rules_version: number; rules: string }> {
  const { version, text } = await services.library().rules();
  return { rules_version: version, rules: text || "No standing rules are written." };
}

async function booksMeant(services: ManagerDeps, question: Question, given: string | undefined): Promise<string> {
  const entities = await services.entities.list();
  return entityMeant(entities, inSelected(entities, question, given));
}

export const readTools = (services: ManagerDeps): Tool[] => [
  readTool("read_qb_warehouse", WarehouseQuery, async (query, question) =>
    readWarehouse(services, { ...query, entity: await booksMeant(services, question, query.entity) }),
  ),
  readTool("read_categorization_rules", SnapshotQuery, async ({ entity }, question) => {
    const books = services.books(await booksMeant(services, question, entity));
    const [rules, { items }] = await Promise.all([rulesOf(services), books.listCategories({ limit: 200 })]);
    return { ...rules, categories: Object.fromEntries(items.map(({ key, name }) => [key, name])) };
  }),
  readTool("read_accounting_snapshot", SnapshotQuery, async ({ entity }, question) =>
    snapshotOf(services, await booksMeant(services, question, entity)),
  ),
  readTool("read_report", ReportAsk, async (asked, question) => {
    const entity = await booksMeant(services, question, asked.entity);
    return readForManager(services.books(entity), entity, asked);
  }),
  readTool("search_framework_rag", SearchQuery, async ({ query }) => ({
    passages: await services.library().search(query, PASSAGES.searched),
  })),
  // By then the mailbox holds the very reply that the case is scored against.
  readTool("read_mailbox_history", HistoryQuery, async (query, _question, isExperiment) =>
    isExperiment ? NO_HISTORY : readHistory(services, query),
  ),
];

/** Every question pays for its context, so the longer lists are left to the tools. */
function inBrief({ spent_by_category: _, exceptions, ...snapshot }: Snapshot): object {
  const counts = EXCEPTIONS.map((kind) => [kind, { count: exceptions[kind].count, totals: exceptions[kind].totals }]);
  return {
    ...snapshot,
    spent_by_year: snapshot.spent_by_year.slice(0, GROUPS_IN_CONTEXT),
    spent_by_month: snapshot.spent_by_month.slice(0, GROUPS_IN_CONTEXT),
    exceptions: { ...exceptions, ...Object.fromEntries(counts), statement_breaks: exceptions.statement_breaks.count },
    left_out: "Earlier periods, categories, vendors and single expenses: read_qb_warehouse has them.",
  };
}

/** What is looked up for every question. What changes least comes first. */
export async function contextFor(
  services: ManagerDeps,
  text: string,
  selected: string | null = null,
): Promise<Lookup[]> {
  const [rules, entities, passages] = await Promise.all([
    rulesOf(services),
    services.entities.list(),
    services.library().search(text, PASSAGES.in_context),
  ]);
  const named = [...new Set([selected ?? [], entitiesNamed(entities, text).map(({ key }) => key)].flat())];
  const snapshots = (named.length > 0 ? named : [DEFAULT_ENTITY])
    .slice(0, SNAPSHOTS_IN_CONTEXT)
    .map(async (entity) => ({
      name: "snapshot",
      input: { entity },
      result: inBrief(await snapshotOf(services, entity)),
    }));
  return [
    { name: "standing_rules", input: {}, result: rules },
    { name: "entities", input: {}, result: entities },
    ...(selected ? [{ name: "selected_books", input: {}, result: { entity: selected } }] : []),
    ...(passages.length > 0 ? [{ name: "passages", input: {}, result: passages }] : []),
    ...(await Promise.all(snapshots)),
  ];
}
