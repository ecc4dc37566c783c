import { z } from "zod";
import { moneyOutAndIn } from "../../../../src/shared/core/money.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import {
  type Document,
  DocumentFilter,
  DocumentStatus,
  isVoided,
} from "../../../../src/shared/documents/contracts/documents.ts";
import { getDocument, retryHeld, uploadDocument } from "../../../../src/shared/documents/operations/documents.ts";
import { entriesOf } from "../../../../src/shared/documents/refile.ts";
import { DocumentKind, isReadBy } from "../../../../src/shared/finance/contracts/kinds.ts";
import { page } from "../frame.tsx";
import { paperStanding } from "../income/parts.tsx";
import { Decide, twinOf, VoidIt } from "../loop/decide.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Checks, Facts, Heading, LinkButton, Pager } from "../parts/blocks.tsx";
import { inList } from "../parts/books.tsx";
import { Action, Filter, Input, Select } from "../parts/forms.tsx";
import { categoryName, count, day, inWords, moment, money, sentenceOf } from "../parts/words.ts";
import { useVisit, visitOf } from "../visit.ts";
import { DocumentList, isBusy, Steps } from "./document-list.tsx";
import { Entries } from "./entries.tsx";
import { withNames } from "./named.tsx";
import { questionsOf } from "./question.tsx";
import { viewerOf } from "./viewer.tsx";

const EXPENSES_LINKED = 5;

const anyOf = (label: string, keys: readonly string[]): Record<string, string> =>
  Object.fromEntries([["", label], ...keys.map((key) => [key, inWords(key)])]);

page(
  { path: "/documents", summary: "Every document", input: { ...DocumentFilter.shape, cursor: PageQuery.shape.cursor } },
  async ({ services, entity, href, may }, query) => {
    const { items, next_cursor } = await services.documents.list(entity, { ...query, limit: 100, order: "newest" });
    const body = (
      <>
        <Heading title="Documents">
          {items.some(({ status }) => status === "held") && (
            <Action to={retryHeld} label="Read all held ones again" done="They are being read again." />
          )}
          {may(uploadDocument) && <LinkButton to={href("/")}>Add documents</LinkButton>}
        </Heading>
        <Card>
          <Filter at="/documents" button="Filter">
            <Input label="Search" type="search" name="q" value={query.q} data-key="/" />
            <Select label="Kind" name="kind" choices={anyOf("Any kind", DocumentKind.options)} value={query.kind} />
            <Select
              label="Status"
              name="status"
              choices={anyOf("Any status", DocumentStatus.options)}
              value={query.status}
            />
          </Filter>
          <div id="documents" data-live>
            <DocumentList
              documents={items}
              empty={Object.keys(query).length > 0 ? "No document matches." : "No document yet. Add some on Home."}
            />
          </div>
          <Pager at="/documents" query={query} next={next_cursor} />
        </Card>
      </>
    );
    return { title: "Documents", section: "Documents", body };
  },
);

type Summed = Omit<Document, "transactions"> & { rows: string | null };

/** A long statement's rows must be out of memory before its file is read for the viewer. */
function summed({ transactions, ...document }: Document): Summed {
  const { money_out_cents, money_in_cents } = moneyOutAndIn(transactions ?? []);
  const sums = `${money(money_out_cents)} out, ${money(money_in_cents)} in`;
  return { ...document, rows: transactions && `${count(transactions.length, "row")}: ${sums}` };
}

function Reading({ document, category, pruned }: { document: Summed; category: string; pruned: boolean }): Html {
  const { href } = useVisit();
  const { fields, rows, expense_ids, replaced_by, run_id } = document;
  const links = (ids: string[], noun: string, to: (id: string) => string): Html[] =>
    ids
      .slice(0, EXPENSES_LINKED)
      .map((id, at) => <a href={to(id)}>{ids.length > 1 ? `${noun} ${at + 1}` : `The ${noun.toLowerCase()}`}</a>);
  const facts = {
    Vendor: fields?.vendor,
    Date: fields?.date && day(fields.date),
    Total: typeof fields?.total_cents === "number" && money(fields.total_cents, fields.currency),
    Category: fields && category,
    Rows: rows,
    "In the books": expense_ids.length > 0 && (
      <span class="row">
        {links(expense_ids, "Expense", (expense) => href("/expenses", { expense }))}
        {expense_ids.length > EXPENSES_LINKED && `and ${expense_ids.length - EXPENSES_LINKED} more`}
      </span>
    ),
    "Replaced by": replaced_by.length > 0 && (
      <span class="row">{links(replaced_by, "Part", (id) => href(`/documents/${id}`))}</span>
    ),
    Run:
      run_id &&
      (pruned ? "Its trace was pruned." : <a href={href(`/runs/${run_id}`)}>The trace and the Trainer's report</a>),
  };
  return <Facts facts={facts} />;
}

const input = {
  id: z.string(),
  expense: z.string().optional(),
  list: z.string().optional(),
  sheet: z.coerce.number().int().min(1).optional(),
  as_text: z.stringbool().optional(),
  misread: z.stringbool().optional(),
};

page(
  {
    path: "/documents/{id}",
    summary: "A document beside its reading; with `expense`, that expense's row is boxed",
    input,
  },
  async ({ services, caller, read }, query) => {
    const document = await read(getDocument, { id: query.id }).then(summed);
    const visit = visitOf(services, caller, document.entity);
    const { books, href, may } = visit;
    const [directory, expense, [trace], named, twin, entries] = await Promise.all([
      books.directory(),
      query.expense ? books.getExpense({ id: query.expense }) : null,
      services.traces.get(document.run_id ? [document.run_id] : []),
      withNames(visit, document.reason),
      twinOf(visit, document),
      isBusy(document) || isVoided(document) ? null : entriesOf(services, document),
    ]);
    const { name, kind, status, reason, received_at, fields } = document;
    const body = (
      <>
        <Heading
          title={name}
          about={`${kind ? inWords(kind) : "Not read yet"} · ${expense ? `for ${sentenceOf(expense)}` : `received ${moment(received_at)}`}`}
        >
          {expense && (
            <LinkButton to={href("/expenses", inList(query.list, { expense: expense.id }))}>
              Back to the expense
            </LinkButton>
          )}
        </Heading>
        <div class={fields || entries ? "columns" : "columns wide"}>
          {await viewerOf(visit, { ...query, document, expense })}
          <div class="stack">
            {entries && (
              <Entries
                id={document.id}
                entries={entries}
                vendors={directory.vendors}
                currency={directory.settings.currency}
              />
            )}
            <Card title="The reading">
              <div id="steps" data-live={isBusy(document) ? "reload" : undefined}>
                <Steps document={document} />
              </div>
              {reason && (
                <p class={`note ${status === "held" ? "doubt" : status === "posted" ? "" : "bad"}`}>{named}</p>
              )}
              {isReadBy(kind, "none") && (await paperStanding(visit, document.id))}
              <Reading
                document={entries ? { ...document, rows: null } : document}
                pruned={!trace}
                category={categoryName(directory.categories, fields?.category ?? null)}
              />
            </Card>
            {may(uploadDocument) && isBusy(document) && <VoidIt id={document.id} />}
            {may(uploadDocument) && !isBusy(document) && (
              <Card title={status === "held" ? "Decide" : "Change it"}>
                <Decide
                  document={document}
                  questions={await questionsOf(services, document, query.misread)}
                  directory={directory}
                  twin={twin}
                />
              </Card>
            )}
            {trace && (
              <Card title="What the judge checked">
                <Checks checks={trace.judgement.scorecard} />
              </Card>
            )}
          </div>
        </div>
      </>
    );
    return { title: name, section: "Documents", entity: document.entity, body };
  },
);
