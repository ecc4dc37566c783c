import { z } from "zod";
import type { Tool } from "../../contracts/agent-package.ts";
import { DEFAULT_ENTITY } from "../../contracts/directory.ts";
import type { Services } from "../../contracts/services.ts";
import { EXCEPTIONS, optional, type Snapshot } from "../../contracts/warehouse.ts";
import { entitiesNamed, entityMeant } from "./entity-names.ts";
import { HistoryQuery, readHistory } from "./mailbox-history.ts";
import { snapshotOf } from "./snapshot.ts";
import { type Lookup, Question } from "./task.ts";
import { readWarehouse, WarehouseQuery } from "./warehouse.ts";

const PASSAGES = { searched: 6, in_context: 3 };
const SNAPSHOTS_IN_CONTEXT = 5;
const GROUPS_IN_CONTEXT = 6;

const SnapshotQuery = z.object({ entity: optional(z.string().max(200)).describe("The default one unless given") });
const SearchQuery = z.object({ query: z.string().max(2_000).describe("Plain words") });

const NO_HISTORY = { messages: [], note: "No mailbox is read in an experiment." };

const fingerprint = (input: unknown): string | undefined => JSON.stringify(input)?.toLowerCase();

/** The books have moved on since a case was rated, so an experiment is told what the rated run was told. */
function readTool<Input>(
  name: string,
  input: z.ZodType<Input>,
  read: (input: Input, isExperiment: boolean) => Promise<unknown>,
): Tool {
  return {
    name,
    class: "PURE",
    input,
    async run(given, { mode }, task) {
      const asked = input.parse(given);
      const recorded = mode === "experiment" ? (Question.safeParse(task.input).data?.recorded ?? []) : [];
      const same = recorded.find(
        (call) => call.name === name && fingerprint(input.safeParse(call.input).data) === fingerprint(asked),
      );
      return same ? same.result : read(asked, mode === "experiment");
    },
  };
}

async function rulesOf(services: Services): Promise<{ rules_version: number; rules: string }> {
  const { version, text } = await services.library().rules();
  return { rules_version: version, rules: text || "No standing rules are written." };
}

export const readTools = (services: Services): Tool[] => [
  readTool("read_qb_warehouse", WarehouseQuery, (query) => readWarehouse(services, query)),
  readTool("read_categorization_rules", SnapshotQuery, async ({ entity }) => {
    const books = services.books(entityMeant(await services.entities.list(), entity));
    const [rules, { items }] = await Promise.all([rulesOf(services), books.categories({ limit: 200 })]);
    return { ...rules, categories: Object.fromEntries(items.map(({ key, name }) => [key, name])) };
  }),
  readTool("read_accounting_snapshot", SnapshotQuery, async ({ entity }) =>
    snapshotOf(services, entityMeant(await services.entities.list(), entity)),
  ),
  readTool("search_framework_rag", SearchQuery, async ({ query }) => ({
    passages: await services.library().search(query, PASSAGES.searched),
  })),
  // By then the mailbox holds the very reply that the case is scored against.
  readTool("read_mailbox_history", HistoryQuery, async (query, isExperiment) =>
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
export async function contextFor(services: Services, text: string): Promise<Lookup[]> {
  const [rules, entities, passages] = await Promise.all([
    rulesOf(services),
    services.entities.list(),
    services.library().search(text, PASSAGES.in_context),
  ]);
  const named = entitiesNamed(entities, text).map(({ key }) => key);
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
    ...(passages.length > 0 ? [{ name: "passages", input: {}, result: passages }] : []),
    ...(await Promise.all(snapshots)),
  ];
}
