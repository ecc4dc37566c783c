import { randomUUID } from "node:crypto";
import { type Api, type Connection, createApi } from "../../src/cli/api.ts";
import type { ReviewNote } from "../../src/shared/books/contracts/review-notes.ts";
import { listAccounts } from "../../src/shared/books/operations/accounts.ts";
import { listCategories } from "../../src/shared/books/operations/directory.ts";
import { changeSettings, putEntity } from "../../src/shared/documents/operations/books.ts";
import { uploadDocument } from "../../src/shared/documents/operations/documents.ts";
import { seeded } from "../chance.ts";
import { answerAll, openNotes } from "./auditor/answer.ts";
import { auditEdits, type Edit, editSomething } from "./auditor/edits.ts";
import { audit, auditAccounts, auditBalances, type Finding } from "./auditor/equations.ts";
import { type Miscount, miscounts } from "./auditor/explain.ts";
import { look, type View } from "./auditor/view.ts";
import { ORGANISATION, type Paper, sum } from "./model.ts";
import { type Files, printPapers } from "./papers/print.ts";
import { live } from "./truth/live.ts";

/** How many papers are sent at once, between two audits. */
const HANDFUL = 20;

export interface Plan {
  seed: number;
  months: number;
  files: Files;
}

export interface Stage {
  view: View;
  notes: ReviewNote[];
  miscounts: Miscount[];
}

export interface Outcome {
  entity: string;
  transactions: number;
  /** The year's true spending, in cents. */
  truth: number;
  untouched: Stage;
  answered: Stage;
  refusals: string[];
  /** Each with the step after which it was first seen. */
  findings: (Finding & { step: string })[];
}

export async function openBooks(connection: Connection, entity: string): Promise<Api> {
  await createApi(connection).call(putEntity, {}, { key: entity, name: ORGANISATION });
  const api = createApi({ ...connection, entity });
  await api.call(changeSettings, {}, { date_order: "MDY", currency: "USD" });
  return api;
}

/** Sends one seed's papers to new books in shuffled handfuls, with an audit and an edit after each. */
export async function runYear(connection: Connection, { seed, months, files }: Plan): Promise<Outcome> {
  const world = live(seed, months);
  const chance = seeded(seed, "arrival");
  const papers = (await printPapers(world, files))
    .map((paper) => ({ paper, place: chance.below(2 ** 30) }))
    .sort((a, b) => a.place - b.place)
    .map(({ paper }) => paper);
  const entity = `year-${seed}-${randomUUID().slice(0, 8)}`;
  const api = await openBooks(connection, entity);
  const categories = (await api.list(listCategories)).map(({ key }) => key);
  const sent = new Map<string, Paper>();
  const edits: Edit[] = [];
  const findings = new Map<string, Outcome["findings"][number]>();

  function note(step: string, found: Finding[]): void {
    for (const finding of found) if (!findings.has(finding.detail)) findings.set(finding.detail, { ...finding, step });
  }
  async function check(step: string, view: View): Promise<View> {
    note(step, [...audit(view), ...(await auditEdits(api, view, edits))]);
    return view;
  }
  async function send(paper: Paper): Promise<void> {
    const { body } = await api.upload(uploadDocument, { name: paper.name }, paper.bytes);
    sent.set(body.id, paper);
  }
  async function step(at: number): Promise<View> {
    await Promise.all(papers.slice(at * HANDFUL, (at + 1) * HANDFUL).map(send));
    await api.idle();
    const view = await check(`step ${at + 1}`, await look(api, sent));
    if ((at + 1) * HANDFUL >= papers.length) return view;
    edits.push(...(await editSomething(api, view, chance, categories, edits)));
    return step(at + 1);
  }

  const stage = async (view: View): Promise<Stage> => ({
    view,
    notes: await openNotes(api),
    miscounts: miscounts(view, world.events),
  });

  const untouched = await stage(await step(0));
  const { view, refusals } = await answerAll(api, untouched.view);
  const answered = await stage(await check("the answers", view));
  note("the answers", [...auditAccounts(view), ...auditBalances(view, await api.list(listAccounts))]);
  const truth = sum(world.events, ({ spent }) => spent);
  return {
    entity,
    transactions: world.rows.length,
    truth,
    untouched,
    answered,
    refusals,
    findings: [...findings.values()],
  };
}
