import type { BankRow, Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import { urlOf } from "../../../../src/shared/core/operation.ts";
import { messageOf } from "../../../../src/shared/core/refusal.ts";
import type { StoredDocument } from "../../../../src/shared/documents/contracts/documents.ts";
import { textOfDocument } from "../../../../src/shared/documents/intake/text.ts";
import { getDocumentFile, getDocumentPage } from "../../../../src/shared/documents/operations/documents.ts";
import { isReadBy } from "../../../../src/shared/finance/contracts/kinds.ts";
import type { Box, DocumentText } from "../../../../src/shared/finance/contracts/text.ts";
import { totalLine } from "../../../../src/shared/finance/receipt/total/total-line.ts";
import { tableRows } from "../../../../src/shared/finance/statement/table.ts";
import type { Html } from "../parts/blocks.tsx";
import { Card, Empty } from "../parts/blocks.tsx";
import type { Visit } from "../visit.ts";

const LINES_SHOWN = 300;
/** A title above the header must not widen the first column. */
const WHOLE_ROW = 200;
const AS_THEY_ARE = ["image/jpeg", "image/png", "image/webp"];
/** Around a box, as a share of the page, so that its outline covers neither its row nor the next. */
const MARGIN = { x: 0.006, y: 0.002 };

export interface Viewing {
  document: StoredDocument;
  /** The expense whose row is to be boxed. */
  expense?: Expense | null;
  list?: string;
  /** The same for a row that is no expense. */
  row?: BankRow;
  /** A page's number, or with `as_text` the first line to show. */
  sheet?: number;
  as_text?: boolean;
  title?: string;
}

function lineOf({ document, expense, row }: Viewing, text: DocumentText): number | null {
  const linked = (expense ?? row)?.documents.find(({ document_id }) => document_id === document.id);
  if (!linked) return null;
  const total = document.fields?.total_cents;
  return linked.line ?? (typeof total === "number" ? totalLine(text.lines, total) : null);
}

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

const Sheet = ({ src, alt, box }: { src: string; alt: string; box?: Box }): Html => (
  <div class="sheet">
    <img src={src} alt={alt} />
    {box && (
      <svg role="img" aria-label="A red box around this expense's row">
        <rect
          data-boxed
          x={percent(box.x - MARGIN.x)}
          y={percent(box.y - MARGIN.y)}
          width={percent(box.width + 2 * MARGIN.x)}
          height={percent(box.height + 2 * MARGIN.y)}
        />
      </svg>
    )}
  </div>
);

/** Columns that are blank in every line are cut to two, so that amounts at the right edge stay in view, and in line. */
function narrowed(lines: string[]): string[] {
  const used = new Uint8Array(Math.max(0, ...lines.map(({ length }) => length)));
  for (const line of lines)
    for (const { index, 0: word } of line.matchAll(/[^ ]+/g)) used.fill(1, index, index + word.length + 2);
  return lines.map((line) => line.replace(/ /g, (space, at) => (used[at] ? space : "")));
}

function Lines({
  text,
  tabular,
  boxed,
  first,
}: {
  text: DocumentText;
  tabular: boolean;
  boxed: number | null;
  first: number;
}): Html {
  const table = tabular ? tableRows(text) : null;
  const shown = text.lines.slice(first, first + LINES_SHOWN).map((line) => line.text);
  const rows =
    table ??
    narrowed(shown)
      .values()
      .map((cell, at) => ({ line: first + at, cells: [cell] }));
  return (
    <table class={table ? undefined : tabular ? "lines wide" : "lines"}>
      <tbody>
        {rows
          .filter(({ line }) => line >= first && line < first + LINES_SHOWN)
          .take(LINES_SHOWN)
          .toArray()
          .map(({ line, cells }) => (
            <tr
              class={line === boxed ? "boxed" : undefined}
              data-boxed={line === boxed ? "" : undefined}
              aria-current={line === boxed ? "true" : undefined}
            >
              <td>{line + 1}</td>
              {cells.map((cell) => (
                <td colspan={cells.length === 1 ? WHOLE_ROW : undefined}>{cell}</td>
              ))}
            </tr>
          ))}
      </tbody>
    </table>
  );
}

/** The document as a picture, a table or lines of text, with the expense's row boxed where that row is certain. */
export async function viewerOf({ services, href }: Visit, viewing: Viewing): Promise<Html> {
  const { document, expense, title = "The document" } = viewing;
  const { id, name, kind, media_type } = document;
  const read = await textOfDocument(services, document, { ocr: false }).catch((error) => ({
    reason: messageOf(error),
  }));
  const text = "text" in read ? read.text : null;
  const boxed = text && lineOf(viewing, text);
  const line = boxed === null ? undefined : text?.lines[boxed];
  const direct = AS_THEY_ARE.includes(media_type ?? "");
  const paged = text?.source === "pdf" || text?.source === "ocr" || media_type === "application/pdf";
  const drawable = direct || (paged && services.executor !== null);
  const pictured = drawable && !(viewing.as_text && text);

  const step = pictured ? 1 : LINES_SHOWN;
  const last = (pictured ? text?.lines.at(-1)?.page : text?.lines.length) ?? 1;
  const at = viewing.sheet ?? (pictured ? (line?.page ?? 1) : Math.max(1, (boxed ?? 0) - LINES_SHOWN / 2));
  const link = (label: string, query: { sheet?: number; as_text?: boolean }): Html => (
    <a
      class="button quiet"
      href={href(`/documents/${id}`, {
        expense: expense?.id,
        list: viewing.list,
        sheet: query.sheet,
        as_text: query.as_text ? "true" : null,
      })}
    >
      {label}
    </a>
  );
  const actions = (
    <div class="row">
      {at > 1 &&
        link(pictured ? "Previous page" : "Earlier lines", { sheet: Math.max(1, at - step), as_text: !pictured })}
      {at + step <= last && link(pictured ? "Next page" : "Later lines", { sheet: at + step, as_text: !pictured })}
      {pictured && (
        <label class="small">
          <input type="checkbox" data-enlarges /> Enlarge
        </label>
      )}
      {drawable && text && link(pictured ? "Show the text" : "Show the picture", { as_text: pictured })}
      <a class="button quiet" href={urlOf(getDocumentFile, { id })} download={name}>
        Download
      </a>
    </div>
  );
  const src = direct ? urlOf(getDocumentFile, { id }) : urlOf(getDocumentPage, { id, page: at });
  const certain = line && (!pictured || line.box);
  return (
    <Card title={pictured && last > 1 ? `${title}, page ${at} of ${last}` : title} actions={actions}>
      {expense && !certain && (
        <p class="note doubt">No row in this document is certain to be this expense's, so none is boxed.</p>
      )}
      <section class="viewer" aria-label={viewing.title ?? `The content of ${name}`} tabindex={0}>
        {pictured ? (
          <Sheet src={src} alt={`Page ${at} of ${name}`} box={line?.page === at ? line.box : undefined} />
        ) : text ? (
          <Lines text={text} tabular={!isReadBy(kind, "purchase")} boxed={boxed} first={at - 1} />
        ) : (
          <Empty>It cannot be shown here. {"reason" in read && read.reason}</Empty>
        )}
      </section>
    </Card>
  );
}
