import { randomUUID } from "node:crypto";
import type { Connection } from "../../../src/cli/api.ts";
import { uploadDocument } from "../../../src/shared/documents/operations/documents.ts";
import { traceRows } from "../auditor/trace.ts";
import { look, type View } from "../auditor/view.ts";
import { dayOf } from "../format.ts";
import { printPapers } from "../papers/print.ts";
import { openBooks, type Plan } from "../run.ts";
import { live } from "../truth/live.ts";
import { keepBooks, type Touch, truthOf } from "./treasurer.ts";

export interface LearnedMonth {
  /** The rows that its statements show, each once. */
  transactions: number;
  /** Those that its papers brought, with any that only an answer let in. */
  expenses: number;
  /** Of those, the ones that had their true category before any touch. */
  right: number;
  misses: string[];
  touches: Touch[];
  /** Expenses of any month whose category is still wrong when she has finished. */
  left: number;
}

/** Sends new books each month's papers at its end, and has the treasurer put them right before the next. */
export async function learnYear(connection: Connection, { seed, months, files }: Plan): Promise<LearnedMonth[]> {
  const papers = await printPapers(live(seed, months), files, 1);
  const api = await openBooks(connection, `learning-${seed}-${randomUUID().slice(0, 8)}`);
  const sent: View["sent"] = new Map();
  const [tried, earlier] = [new Set<string>(), new Set<string>()];
  const learned: LearnedMonth[] = [];
  for (let month = 1; month <= months; month++) {
    const arrived = papers.filter(({ date }) => date >= dayOf(month, 1) && date < dayOf(month + 1, 1));
    for (const paper of arrived.sort((a, b) => a.date.localeCompare(b.date)))
      sent.set((await api.upload(uploadDocument, { name: paper.name }, paper.bytes)).body.id, paper);
    await api.idle();
    const untouched = await look(api, sent);
    const shown = new Map(untouched.expenses.map(({ id, category }) => [id, category]));
    const { view, touches } = await keepBooks(api, untouched, tried);

    const origins = traceRows(view);
    const all = view.expenses.map((expense) => ({ ...expense, truly: truthOf(view, origins, expense) }));
    const own = all.filter(({ id }) => !earlier.has(id));
    const missed = own.filter(({ id, truly }) => !truly || shown.get(id) !== truly);
    for (const { id } of own) earlier.add(id);
    learned.push({
      transactions: new Set(arrived.flatMap(({ period }) => period?.rows ?? [])).size,
      expenses: own.length,
      right: own.length - missed.length,
      misses: missed.map(({ id, description, truly }) => `${description}: ${shown.get(id) ?? "none"}, truly ${truly}`),
      touches,
      left: all.filter(({ category, truly }) => category !== truly).length,
    });
  }
  return learned;
}
