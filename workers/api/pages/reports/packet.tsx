// A month's board packet, as a page and as one file.

import { html, raw } from "hono/html";
import type { PropsWithChildren } from "hono/jsx";
import type { z } from "zod";
import { type AccountMonth, MonthKey, type MonthReview } from "../../../../src/shared/books/contracts/months.ts";
import type { Activities, FigureRows, Report } from "../../../../src/shared/books/contracts/reports.ts";
import { fiscalYear } from "../../../../src/shared/books/exchange/archive.ts";
import { getMonth } from "../../../../src/shared/books/operations/months.ts";
import { daysOf } from "../../../../src/shared/books/reconcile.ts";
import { parsed, urlOf } from "../../../../src/shared/core/operation.ts";
import { todayOf } from "../../../../src/shared/documents/contracts/reading.ts";
import { getBoardPacket } from "../../../../src/shared/documents/operations/books.ts";
import { route } from "../../router.ts";
import { STYLE } from "../assets.ts";
import { page } from "../frame.tsx";
import { Badge, Card, type Html, Table } from "../parts/blocks.tsx";
import { rowPage } from "../parts/books.tsx";
import { Filter, Input, Select } from "../parts/forms.tsx";
import { day, money } from "../parts/words.ts";
import { type Visit, visitOf } from "../visit.ts";
import { Charts, Headline, Outcome } from "./charts.tsx";
import { BASES, FirstMonth, latestMonth, ownerOf, PrintButton, pageOf, ReportTabs } from "./section.tsx";
import { basisName, FigureTable, figureOf, Link, Notes, periodName, Title, Unsorted } from "./sheet.tsx";

const MOST_UNSORTED = 30;
const Options = getBoardPacket.query.omit({ entity: true });

interface Packet {
  owner: string | null;
  today: string;
  review: MonthReview;
  month: Activities;
  year: Activities;
  cash: Report;
  unsorted: FigureRows[];
}

async function readPacket(
  visit: Visit,
  key: string,
  { basis, start_month }: z.output<typeof Options>,
): Promise<Packet> {
  const { books, read, services } = visit;
  const days = daysOf(key);
  const { from } = fiscalYear(Number(key.slice(0, 4)) - Number(Number(key.slice(5)) < start_month), start_month);
  const [owner, review, month, year, cash] = await Promise.all([
    ownerOf(visit),
    read(getMonth, { month: key }),
    books.getActivities({ ...days, basis }),
    books.getActivities({ from, to: days.to, basis }),
    books.getCash(days),
  ]);
  const unsorted = await Promise.all(
    year.unsorted.map(({ query }) => books.listFigureRows({ ...query, limit: MOST_UNSORTED })),
  );
  return { owner, today: todayOf(services.now()), review, month, year, cash, unsorted };
}

function Account(account: AccountMonth & { month: string }): Html {
  const { name, currency, reconciled, closing_cents, difference_cents, books_difference_cents, only_until } = account;
  const off = (difference_cents ?? 0) + books_difference_cents;
  const isUnknown = difference_cents === null || only_until !== null;
  const fault = isUnknown ? "Needs a balance" : off === 0 ? "Does not agree" : `Off by ${money(Math.abs(off))}`;
  return (
    <tr>
      <td>
        <Link to={`/months/${account.month}`} class="amount">
          {name}
        </Link>
        <p class="faint small">
          {closing_cents === null
            ? "The bank's balance is not known"
            : `${money(closing_cents, currency)} by the bank${only_until ? `, known only to ${day(only_until)}` : ""}`}
        </p>
      </td>
      <td class="figure">
        <Badge tone={reconciled ? "good" : isUnknown ? "doubt" : "bad"}>{reconciled ? "Reconciled" : fault}</Badge>
      </td>
    </tr>
  );
}

const Tables = ({ report, title, none }: { report: Report; title: string; none: string }): Html => (
  <>
    {report.tables.map((table) => (
      <FigureTable table={table} title={title} />
    ))}
    {report.tables.length === 0 && (
      <Card title={title}>
        <p class="faint">{none}</p>
      </Card>
    )}
  </>
);

function Sheets({ owner, today, review, month, year, cash, unsorted, children }: PropsWithChildren<Packet>): Html {
  const { reconciled, accounts, outstanding_checks, held_documents } = review;
  const [outcome] = month.tables;
  const own = cash.tables.filter(({ currency }) => currency === cash.tables[0]?.currency);
  const [held, owed] = ["accounts", "owed"].map((wanted) => own.find(({ key }) => key === wanted));
  const only = (isOwed: boolean): Report => ({
    ...cash,
    tables: cash.tables.filter(({ key }) => (key === "owed") === isOwed),
  });
  const verdict = reconciled
    ? "The month reconciles: the books agree with every account to the cent."
    : accounts.length > 0
      ? "The month does not reconcile yet, so these figures may change."
      : "The month is not reconciled: the books have no bank statement for it.";
  return (
    <div class="packet">
      <Title
        owner={owner}
        title={`Board packet for ${periodName(month)}`}
        about={[basisName(month), `Prepared ${day(today)}`]}
      >
        {children}
      </Title>
      <p class={`note ${reconciled ? "good" : "doubt"}`}>
        {verdict} It {review.closed ? "is closed" : "has not been closed"}.
        {held_documents.count > 0 && ` Papers that wait for a decision, and are in no figure: ${held_documents.count}.`}
      </p>
      <Unsorted unsorted={month.unsorted} />
      <div class="tiles">
        {outcome && <Outcome table={outcome} />}
        {held && (
          <Headline
            label="Cash at the end"
            of={figureOf(held, held.sections.find(({ key }) => key === "cash")?.total, "closing")}
            currency={held.currency}
          />
        )}
        {owed && <Headline label="Owed" of={figureOf(owed, owed.total, "owed")} currency={owed.currency} />}
      </div>
      {year.tables.length > 0 && <p class="faint small">The charts show the year so far, {periodName(year)}.</p>}
      <Charts report={year} />
      {only(false).tables.map((table) => (
        <FigureTable table={table} title={`Cash ${table.title.toLowerCase()}`} />
      ))}
      <Tables report={only(true)} title="What is owed" none="No bill was unpaid at the month's end." />
      <Tables report={month} title={`Activities in ${periodName(month)}`} none="There was no income or expense." />
      {year.from !== month.from && (
        <Tables
          report={year}
          title={`Activities in the year so far, ${periodName(year)}`}
          none="There was no income or expense."
        />
      )}
      {outstanding_checks.length > 0 && (
        <Card title="Checks that had not cleared">
          <Table label="Outstanding checks" columns={["Check", "Written", ["Amount", "figure"]]}>
            {outstanding_checks.map(({ check_number, payee, date, amount_cents, currency, document_id }) => (
              <tr>
                <td>{[check_number ?? "A check", payee].filter(Boolean).join(" to ")}</td>
                <td>{date ? day(date) : "No date"}</td>
                <td class="figure">
                  <Link to={`/documents/${document_id}`} class="amount">
                    {money(amount_cents, currency)}
                  </Link>
                </td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
      {accounts.length > 0 && (
        <Card title="Reconciliation">
          <Table label="Reconciliation" columns={["Account", ["Result", "figure"]]}>
            {accounts.map((account) => (
              <Account {...account} month={review.month} />
            ))}
          </Table>
        </Card>
      )}
      <Card title="Unsorted in the year so far">
        {unsorted.length === 0 && <p class="faint">No bank row is unsorted.</p>}
        <Unsorted unsorted={year.unsorted} />
        {unsorted.map(({ currency, items, next_cursor }) => (
          <>
            <Table label={`Unsorted rows in ${currency}`} columns={["Row", "Date", [currency, "figure"]]}>
              {items.map(({ date, description, amount_cents, row_id }) => (
                <tr>
                  <td>{description}</td>
                  <td class="whole">{day(date)}</td>
                  <td class="figure">
                    <Link to={rowPage(row_id ?? "")} class="amount">
                      {money(amount_cents)}
                    </Link>
                  </td>
                </tr>
              ))}
            </Table>
            {next_cursor && <p class="faint">Only the first {MOST_UNSORTED} are listed.</p>}
          </>
        ))}
      </Card>
      <Notes notes={[...year.notes, ...cash.notes.slice(1)]} />
    </div>
  );
}

page(
  {
    path: pageOf("packet"),
    summary: "A month's board packet",
    input: { ...Options.shape, month: MonthKey.optional() },
  },
  async (visit, { month: chosen, ...options }) => {
    const month = chosen ?? (await latestMonth(visit));
    const packet = await readPacket(visit, month, options);
    const body = (
      <>
        <ReportTabs current="packet" />
        <Filter at={pageOf("packet")} button="Show">
          <Input label="Month" type="month" name="month" value={month} placeholder="YYYY-MM" required />
          <Select label="Basis" name="basis" choices={BASES} value={options.basis} />
          <FirstMonth value={options.start_month} />
        </Filter>
        <Sheets {...packet}>
          <a class="button" href={visit.href(urlOf(getBoardPacket, { month, ...options }))} download>
            Save as one file
          </a>
          <PrintButton />
        </Sheets>
      </>
    );
    return { title: `Board packet for ${periodName(packet.month)}`, section: "Reports", body };
  },
);

route(getBoardPacket, async (c) => {
  const { month } = parsed(getBoardPacket.params, c.req.param());
  const { entity, ...options } = parsed(getBoardPacket.query, c.req.query());
  const packet = await readPacket(visitOf(c.var.services, c.var.caller, entity), month, options);
  c.header("content-disposition", `attachment; filename="board-packet-${month}.html"`);
  return c.html(
    <>
      {html`<!doctype html>`}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{`Board packet for ${periodName(packet.month)}`}</title>
          <style>{raw(STYLE)}</style>
        </head>
        <body class="saved">
          <main>
            <Sheets {...packet} />
          </main>
        </body>
      </html>
    </>,
  );
});
