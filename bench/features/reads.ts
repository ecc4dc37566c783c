// Every GET that the server declares, route or page.
import { YEAR } from "../../simulation/year/model.ts";
import { listMessages } from "../../src/shared/agents/manager/operations.ts";
import { listEscalations } from "../../src/shared/agents/suzuki/operations.ts";
import { listReviews } from "../../src/shared/agents/trainer/operations.ts";
import { listExpenses } from "../../src/shared/books/operations/expenses.ts";
import { listLessons } from "../../src/shared/books/operations/lessons.ts";
import { listRows } from "../../src/shared/books/operations/payments.ts";
import { editBudget } from "../../src/shared/books/operations/reports.ts";
import { listDocuments } from "../../src/shared/documents/operations/documents.ts";
import { getWrapper, listProposals, listRuns } from "../../src/shared/loop/operations.ts";
import { AGENT, MANAGER, MONTH } from "./inputs.ts";
import { type Feature, firstOf, type Site } from "./site.ts";

export interface Declared extends Feature {
  query: string[];
  required: string[];
}

type Entry = { tags?: string[]; parameters?: { name: string; in: string; required?: boolean }[] };

export async function declaredRoutes({ instance }: Site): Promise<Declared[]> {
  const description = await fetch(`${instance.url}/openapi.json`);
  const { paths } = (await description.json()) as { paths: Record<string, Record<string, Entry>> };
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { tags, parameters = [] }]): Declared => {
      const query = parameters.filter((parameter) => parameter.in === "query");
      return {
        via: tags?.includes("pages") ? "page" : "route",
        name: `${method.toUpperCase()} ${path}`,
        query: query.map(({ name }) => name),
        required: query.flatMap(({ name, required }) => (required ? name : [])),
      };
    }),
  );
}

const FIGURE = "report=activities&figure=USD/activities/actual/expenses/printing";

/** The queries to time a read with, where it needs one or another is a different piece of work. */
const QUERIES: Record<string, string[]> = {
  "/v1/expenses": ["", "limit=1000", "q=supply", "lacks=receipt", `month=${MONTH}&category=printing`],
  "/v1/documents": ["", "limit=1000", "q=supply", "status=held"],
  "/v1/agents/{agent}/runs": ["", "verdict=needs_review", "mode=experiment"],
  "/v1/reports/activities": ["", "basis=cash"],
  "/v1/reports/rows": [FIGURE],
  "/v1/warehouse/{table}": ["", "group_by=vendor", "search=supply"],
  "/v1/library/search": ["q=policy"],
  "/v1/reviews": ["", "verdict=fail"],
  "/expenses": ["", "month=all", "q=supply", "expense={expenses}"],
  "/documents": ["", "q=supply"],
  "/documents/{id}": ["", "misread=true"],
  "/reports/rows": [FIGURE],
  "/runs": ["", "verdict=fail", "verdict=needs_review", "agent=mazda"],
  "/improvement": ["", "agent=mazda"],
};

const MANAGERS = /\/(manager|inbox|replies|controls|actions)\b/;

/** By the word before it in a path, what an `{id}` stands for. */
async function idsOf({ api }: Site): Promise<Record<string, string | undefined>> {
  const [one, agent] = [{ limit: 1 }, AGENT];
  return {
    expenses: firstOf(await api.call(listExpenses, { ...one, month: MONTH, lacks: "receipt" }), "expense").id,
    rows: firstOf(await api.call(listRows, { ...one, month: MONTH }), "row").id,
    documents: firstOf(
      await api.call(listDocuments, { ...one, kind: "statement", q: `checking-${MONTH}` }),
      "statement",
    ).id,
    lessons: firstOf(await api.call(listLessons, one), "lesson").id,
    runs:
      (await api.call(listReviews, one)).items[0]?.run_id ??
      firstOf(await api.call(listRuns, { ...one, agent }), "run").id,
    proposals: firstOf(await api.call(listProposals, { ...one, agent }), "proposal").id,
    revisions: (await api.call(getWrapper, { agent })).revision_id,
    inbox: firstOf(await api.call(listMessages, { ...one, agent: MANAGER }), "message").message.id,
    escalations: firstOf(await api.call(listEscalations, one), "escalation").id,
  };
}

/** Times each read once. One that it has no address for, or that is refused, is left out; an error is thrown. */
export async function timeReads(site: Site, round: number): Promise<void> {
  const { api, instance, time } = site;
  const ids = await idsOf(site);
  const headers = { authorization: `Bearer ${instance.token}` };
  let changes = 0;
  for (const { via, name, query, required } of await declaredRoutes(site)) {
    const [method, path = ""] = name.split(" ");
    if (method !== "GET") continue;
    const agent = MANAGERS.test(path) ? MANAGER : AGENT;
    const values: typeof ids = { ...ids, agent, month: MONTH, year: String(YEAR), table: "expenses", page: "1" };
    const filled = (text: string): string =>
      text.replace(/(\w+)\/\{id\}/, "$1/{$1}").replace(/\{([\w-]+)\}/g, (slot, key) => values[key] ?? slot);
    for (const note of QUERIES[path] ?? [""]) {
      const search = new URLSearchParams(filled(note));
      for (const key of ["year", "agent"]) {
        if (query.includes(key) && !search.has(key) && path !== "/v1/reviews") search.set(key, values[key] ?? "");
      }
      if (filled(path).includes("{") || required.some((key) => !search.has(key))) continue;
      // The books keep their sums until they next change, and a user comes to a page straight from a change.
      const lines = [{ category: "printing", amount_cents: 100_000 * (round + 1) + changes++ }];
      if (query.includes("entity")) await api.call(editBudget, { year: YEAR }, { lines });
      const { status } = await time({ via, name, note }, async () => {
        const response = await fetch(`${instance.url}${filled(path)}?${search}`, { headers, redirect: "manual" });
        await response.arrayBuffer();
        return response;
      });
      if (status === 500) throw new Error(`${name} answered ${status}.`);
      if (status !== 200) site.timings.pop();
    }
  }
}
