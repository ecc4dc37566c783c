import { type FigureRow, FigureRowsQuery, REPORT_TITLES } from "../../../../src/shared/books/contracts/reports.ts";
import { listFigureRows } from "../../../../src/shared/books/operations/reports.ts";
import { page } from "../frame.tsx";
import { Card, Heading, type Html, LinkButton, Name, Pager, Table } from "../parts/blocks.tsx";
import { rowPage } from "../parts/books.tsx";
import { day, money } from "../parts/words.ts";
import { path, useVisit } from "../visit.ts";
import { pageOf } from "./section.tsx";
import { basisName, Nothing, periodName, ROWS_PAGE } from "./sheet.tsx";

function Row({
  kind,
  date,
  description,
  party,
  category,
  account,
  amount_cents,
  expense_id,
  row_id,
  document_ids,
  names,
}: FigureRow & { names: Map<string, string> }): Html {
  const { href } = useVisit();
  const name = party ?? (description || "No description");
  const to =
    kind === "budget"
      ? href(pageOf("budget"), { year: date.slice(0, 4) })
      : expense_id
        ? href("/expenses", { expense: expense_id })
        : row_id && href(rowPage(row_id));
  return (
    <tr>
      <td>
        <Name to={to || false}>{name}</Name>
        <p class="faint small">
          {[day(date), description !== name && description, category, account].filter(Boolean).join(" · ")}
        </p>
        <p class="row small">
          {document_ids.map((id) => (
            <a class="loose" href={href(path`/documents/${id}`)}>
              {names.get(id) ?? "Its paper"}
            </a>
          ))}
          {document_ids.length === 0 && <span class="faint">Typed in, with no paper</span>}
        </p>
      </td>
      <td class="figure">{money(amount_cents)}</td>
    </tr>
  );
}

page(
  {
    path: ROWS_PAGE,
    summary: "The rows behind one figure of a report",
    input: FigureRowsQuery.omit({ limit: true }).partial().shape,
  },
  async ({ read, href, services }, given) => {
    const { report, figure, cursor, ...asked } = given;
    if (!report || !figure) {
      const back = <a href={href(pageOf("activities"))}>a report</a>;
      const body = [<Heading title="A figure's rows" />, <Nothing>Choose a figure in {back} to see its rows.</Nothing>];
      return { title: "A figure's rows", section: "Reports", body };
    }
    const query = { ...given, report, figure };
    const { title, currency, amount_cents, items, next_cursor } = await read(listFigureRows, { ...query, limit: 200 });
    const papers = await services.documents.stored([...new Set(items.flatMap(({ document_ids }) => document_ids))]);
    const names = new Map(papers.map(({ id, name }) => [id, name]));
    const about = [REPORT_TITLES[report], periodName(asked), asked.basis && basisName({ basis: asked.basis })];
    const body = (
      <>
        <Heading title={title} about={about.filter(Boolean).join(" · ")}>
          <LinkButton to={href(pageOf(report), { ...asked, dates: "all" })}>Back to the report</LinkButton>
        </Heading>
        <Card title={`${money(amount_cents, currency)}${cursor || next_cursor ? ", over all the pages" : " in all"}`}>
          <Table label="Rows" columns={["Row and its papers", [currency, "figure"]]} empty="No row is in this figure.">
            {items.map((row) => (
              <Row {...row} names={names} />
            ))}
          </Table>
          <Pager at={ROWS_PAGE} query={query} next={next_cursor} />
        </Card>
      </>
    );
    return { title, section: "Reports", body };
  },
);
