import type { HistoryEntry } from "../../../../src/shared/books/contracts/editing.ts";
import { undoChange } from "../../../../src/shared/books/operations/expenses.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Html } from "../parts/blocks.tsx";
import { Badge, Table } from "../parts/blocks.tsx";
import { Action } from "../parts/forms.tsx";
import { moment } from "../parts/words.ts";

/** Each of these has its own way back: voiding, correcting again, or reopening. */
const NOT_UNDONE = /^(document|month)\./;

export const HistoryList = ({ entries }: { entries: HistoryEntry[] }): Html => (
  <Table label="Changes" columns={["Change", "Who", "Undo"]} empty="Nothing has been changed.">
    {entries.map(({ id, at, actor, action, summary, undone_by }) => (
      <tr>
        <td>
          {summary}
          <p class="faint small">{moment(at)}</p>
        </td>
        <td>{actor}</td>
        <td>
          {undone_by ? (
            <Badge>Undone</Badge>
          ) : (
            actor !== "intake" &&
            !NOT_UNDONE.test(action) && (
              <Action to={target(undoChange, { id })} done="Undone." label="Undo" look="quiet" />
            )
          )}
        </td>
      </tr>
    ))}
  </Table>
);
