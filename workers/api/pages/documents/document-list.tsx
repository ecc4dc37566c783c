import { forPage } from "../../../../src/shared/core/plain.ts";
import type { StoredDocument } from "../../../../src/shared/documents/contracts/documents.ts";
import { isVoided } from "../../../../src/shared/documents/contracts/documents.ts";
import type { Html } from "../parts/blocks.tsx";
import { Badge, Name, Table, type Tone } from "../parts/blocks.tsx";
import { day, inWords, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

/** One that waits for a service has a reason, and must not look as if it were being worked on. */
export const isBusy = ({ status, reason }: StoredDocument): boolean =>
  status === "running" ? reason === null : status === "queued" && reason === null;

function stepsOf(document: StoredDocument): [string, Tone][] {
  const { status, run_id } = document;
  const stored: [string, Tone] = ["Stored", "good"];
  if (isVoided(document)) return [stored, ["Voided", ""]];
  if (status === "failed") return [stored, ["Not readable", "bad"]];
  if (status === "queued" || status === "running") {
    return [stored, isBusy(document) ? [status === "queued" ? "In line" : "Reading", "busy"] : ["Stopped", "bad"]];
  }
  if (status === "held") return [stored, ["Read", "good"], ["Held", "doubt"]];
  if (run_id === null && !document.corrected) return [stored, ["Filed", "good"]];
  return [stored, ["Read", "good"], [document.corrected ? "Confirmed" : "Checked", "good"], ["Posted", "good"]];
}

export const Steps = ({ document }: { document: StoredDocument }): Html => (
  <span class="steps" data-busy={document.status === "queued" || document.status === "running" ? "" : undefined}>
    {stepsOf(document).map(([name, tone]) => (
      <Badge tone={tone}>{name}</Badge>
    ))}
  </span>
);

export function DocumentList({ documents, empty }: { documents: StoredDocument[]; empty: string }): Html {
  const { href } = useVisit();
  return (
    <Table
      label="Documents"
      columns={[["Document", "third"], "Steps", ["Date", "roomy"], ["Total", "figure"]]}
      empty={empty}
    >
      {documents.map((document) => {
        const { id, name, kind, fields, reason } = document;
        return (
          <tr class="document">
            <td>
              <Name to={href(`/documents/${id}`)}>{name}</Name>
              <p class="faint small">{[kind && inWords(kind), fields?.vendor].filter(Boolean).join(" · ")}</p>
            </td>
            <td>
              <Steps document={document} />
              {reason && <p class="faint small">{forPage(reason)}</p>}
            </td>
            <td class="roomy whole">{fields?.date && day(fields.date)}</td>
            <td class="figure">
              {typeof fields?.total_cents === "number" && money(fields.total_cents, fields.currency)}
            </td>
          </tr>
        );
      })}
    </Table>
  );
}
