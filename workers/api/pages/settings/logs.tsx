import { listHistory } from "../../../../src/shared/books/operations/expenses.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { listAudit } from "../../../../src/shared/work/operations/upkeep.ts";
import { HistoryList } from "../books/history.tsx";
import { settingsPage } from "../frame.tsx";
import { Card, Pager, Table } from "../parts/blocks.tsx";
import { inWords, moment } from "../parts/words.ts";

const input = { cursor: PageQuery.shape.cursor };
const limit = 50;
const DETAIL_CHARACTERS = 240;

const inBrief = (detail: unknown): string =>
  Object.entries(detail ?? {})
    .filter(([, value]) => value !== null)
    .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(" · ")
    .slice(0, DETAIL_CHARACTERS);

settingsPage(
  "History",
  { path: "/settings/history", summary: "Every change to the books, with undo", input },
  async (visit, query) => {
    const { items, next_cursor } = await visit.read(listHistory, { ...query, limit });
    return (
      <Card>
        <HistoryList entries={items} />
        <Pager at="/settings/history" query={query} next={next_cursor} />
      </Card>
    );
  },
);

settingsPage("Audit log", { path: "/settings/audit", summary: "Who did what", input }, async (visit, query) => {
  const { items, next_cursor } = await visit.read(listAudit, { ...query, limit });
  return (
    <Card>
      <Table
        label="The audit log"
        columns={["What", "Who", ["When", "roomy"]]}
        empty="Nobody has changed anything yet."
      >
        {items.map(({ at, actor, action, subject, detail }) => (
          <tr>
            <td>
              {inWords(action)} <span class="faint small">{subject}</span>
              <p class="faint small loose">{inBrief(detail)}</p>
              <p class="faint small narrow">{moment(at)}</p>
            </td>
            <td>{actor}</td>
            <td class="roomy whole">{moment(at)}</td>
          </tr>
        ))}
      </Table>
      <Pager at="/settings/audit" query={query} next={next_cursor} />
    </Card>
  );
});
