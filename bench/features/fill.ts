// What a server holds before anything is timed on it. Filling it is the first feature.
import pLimit from "p-limit";
import { ORGANISATION } from "../../simulation/year/model.ts";
import { printPapers } from "../../simulation/year/papers/print.ts";
import { live } from "../../simulation/year/truth/live.ts";
import { addLibraryFile, sendMessage } from "../../src/shared/agents/manager/operations.ts";
import { escalate } from "../../src/shared/agents/suzuki/operations.ts";
import { editExpense, listExpenses } from "../../src/shared/books/operations/expenses.ts";
import { importExpenses, setUp } from "../../src/shared/documents/operations/books.ts";
import { uploadDocument } from "../../src/shared/documents/operations/documents.ts";
import { addAgent, addCases, addProposal, addTraces, configureAgent } from "../../src/shared/loop/operations.ts";
import { HINT } from "../speed/experiment.ts";
import { AGENT, casesOf, defectOf, expenseTable, MANAGER, many, policyOf, spansOf, words } from "./inputs.ts";
import type { Site } from "./site.ts";

/** At the usual size, beside this year's papers: about 65 bank rows and 23 documents a month. */
export const USUAL = {
  imported_expenses: 500,
  edits: 20,
  cases: 200,
  runs: 2_000,
  messages: 5,
  library_files: 3,
  escalations: 10,
};

const A_REQUEST = 200;
const AT_ONCE = 8;
const MODEL = "simulated";

const each = <Item>(items: Item[], send: (item: Item) => Promise<unknown>): Promise<unknown> =>
  pLimit(AT_ONCE).map(items, send);

export async function fillBooks({ api, seed, scale, months, toTheEnd }: Site): Promise<void> {
  await api.call(setUp, {}, { name: ORGANISATION, country: "US" });
  const table = expenseTable(seed, "last year", USUAL.imported_expenses * scale);
  await toTheEnd(importExpenses, "the year before", () => api.upload(importExpenses, {}, table));
  const papers = await printPapers(live(seed, months, scale), "pdf");
  for (const [note, own] of Map.groupBy(papers, ({ reading }) => (reading ? "receipts and bills" : "statements"))) {
    await toTheEnd(uploadDocument, `the year's ${note}, to the end`, () =>
      each(own, ({ name, bytes }) => api.upload(uploadDocument, { name }, bytes)),
    );
  }
  const { items } = await api.call(listExpenses, { lacks: "category", limit: USUAL.edits * scale });
  for (const { id } of items) await api.call(editExpense, { id }, { category: "printing" });
}

export async function fillLoop({ api, seed, scale, toTheEnd }: Site): Promise<void> {
  const wrapper = { system_message: "Say whether the shop is open. ".repeat(20) };
  const profile = { llm: "model", evaluation: "exact", model: MODEL };
  await api.call(addAgent, {}, { name: AGENT, profile, wrapper, settings: { daily_cap_cents: 100_000 } });
  await toTheEnd(addCases, "all the cases", async () => {
    for (let part = 0; part < (USUAL.cases * scale) / A_REQUEST; part++) {
      await api.call(addCases, { agent: AGENT }, { cases: casesOf(seed, `case-${part}`, A_REQUEST) });
    }
  });
  const exports = many((USUAL.runs * scale) / A_REQUEST, (part) => spansOf(seed, `run ${part}`, A_REQUEST));
  await toTheEnd(addTraces, "all the runs, to the end", async () => {
    for (const spans of exports) {
      const { partialSuccess } = await api.call(addTraces, { agent: AGENT }, spans);
      if (partialSuccess?.rejectedSpans) throw new Error(partialSuccess.errorMessage);
    }
  });
  const commands = [{ type: "prompt_patch", target: "system_message", append: HINT }];
  await toTheEnd(addProposal, "to its verdict, on a model that takes no time", () =>
    api.call(addProposal, { agent: AGENT }, { reason: "A benchmark.", commands }),
  );
}

export async function fillLists({ api, seed, scale, idle }: Site): Promise<void> {
  const named = (kind: keyof typeof USUAL): string[] => many(USUAL[kind] * scale, (at) => `${kind} ${at}`);
  await api.call(
    configureAgent,
    { agent: MANAGER },
    { profile: { model: MODEL }, settings: { daily_cap_cents: 100_000 } },
  );
  await each(named("library_files"), (name) =>
    api.upload(addLibraryFile, { name: `${name}.txt` }, policyOf(seed, name)),
  );
  await each(named("messages"), (id) =>
    api.call(sendMessage, { agent: MANAGER }, { id, from: "treasurer", text: words(seed, id, 12) }),
  );
  await each(named("escalations"), (name) => api.call(escalate, {}, defectOf(seed, name)));
  await idle();
}
