import { counted } from "../../../src/shared/core/wording.ts";
import type { OcrEngine } from "../../../src/shared/documents/contracts/executor.ts";
import type { Question } from "../../../src/shared/documents/contracts/queue.ts";
import { MAZDA } from "../../../src/shared/documents/contracts/reading.ts";
import { getOcr, getReviewQueue, uploadDocument } from "../../../src/shared/documents/operations/documents.ts";
import { getFleet } from "../../../src/shared/fleet/operations.ts";
import { listNotices } from "../../../src/shared/work/operations.ts";
import { DocumentList, isBusy } from "./documents/document-list.tsx";
import { EscalationsCard, escalationsForAPerson } from "./escalations/list.tsx";
import { firstHour, TryExamples } from "./first-hour.tsx";
import { page } from "./frame.tsx";
import { unfiledIncome } from "./income/parts.tsx";
import { FleetLine } from "./loop/fleet.tsx";
import { ActionsLine } from "./manager/actions.tsx";
import { UnratedTiles, unratedPiles } from "./manager/questions.tsx";
import type { Html } from "./parts/blocks.tsx";
import { Card, Heading, Tile } from "./parts/blocks.tsx";
import { DropZone } from "./parts/forms.tsx";

const RECENT = 25;
const TILES: [sort: Question["sort"], label: string][] = [
  ["held", "Held for an answer"],
  ["failed", "Not readable"],
  ["note", "To settle"],
];

function OcrLine({ engine, detail, advice }: OcrEngine): Html {
  if (engine !== "tesseract") return <p class="faint small">{detail}</p>;
  return (
    <details class="note">
      <summary>{detail}</summary>
      <p>{advice}</p>
    </details>
  );
}

page({ path: "/", summary: "The dashboard", input: {} }, async (visit) => {
  const { services, entity, read, href } = visit;
  const [recent, queue, entities, notices, bookkeeper, fleet, escalations, actions, replies, ocr, income] =
    await Promise.all([
      services.documents.list(entity, { limit: RECENT, order: "newest" }),
      read(getReviewQueue, { limit: 1 }),
      services.entities.list(),
      read(listNotices, { limit: 100 }),
      services.agents.get(MAZDA),
      services.fleet.all().then(({ length }) => (length > 0 ? read(getFleet) : null)),
      escalationsForAPerson(visit),
      services.actions.waiting(),
      unratedPiles(services),
      read(getOcr),
      unfiledIncome(visit),
    ]);
  const { counts } = queue;
  const name = entities.find(({ key, name }) => key === entity && name !== key)?.name ?? null;
  const hasDocuments = recent.items.length > 0;
  const guide = await firstHour(visit, { name, queue, income, hasDocuments, isReading: recent.items.some(isBusy) });
  const approvals = notices.items.filter(({ kind, id }) => kind === "approval" && !id.startsWith("actions:"));
  const tiles = [
    ...TILES.map(([sort, label]) => ({ figure: counts[sort], label, to: href("/review", { sort }) })),
    {
      figure: counts.uncategorised,
      label: `${counts.uncategorised === 1 ? "Payee" : "Payees"} with no category`,
      to: href("/review", { list: "uncategorised" }),
    },
    {
      figure: income.count && income.figure,
      label: `${income.count === 1 ? "Deposit" : "Deposits"} with no category`,
      to: income.to,
    },
    {
      figure: approvals.length,
      label: `${approvals.length === 1 ? "Improvement" : "Improvements"} to approve`,
      to: approvals[0]?.path ?? href("/improvement"),
    },
  ].filter(({ figure }) => figure !== 0);
  const body = (
    <>
      {bookkeeper?.settings.automation === false && (
        <p class="note alert bad" role="alert">
          Automation is off: no model is called and nothing is proposed.{" "}
          <a href={href("/settings/agents")}>The switch</a>
        </p>
      )}
      <Heading title="Home" about={name} />
      <FleetLine health={fleet} />
      <ActionsLine pending={actions.pending.count} blocked={actions.blocked.count} />
      {guide}
      <DropZone
        to={uploadDocument}
        known="/documents/"
        title="Drop receipts, statements and ledgers here, or choose files"
        about="Photos, scans, PDFs, CSV, XLSX, OFX and e-mails, in any order, up to 25 MB each"
      >
        <OcrLine {...ocr} />
      </DropZone>
      <div id="paperwork" class="stack" data-live>
        {tiles.length > 0 && [
          <h2>What needs a person</h2>,
          <div class="tiles few">
            {tiles.map((tile) => (
              <Tile {...tile} />
            ))}
          </div>,
        ]}
        {counts.guessed > 0 && (
          <p class="faint small">
            When you have a moment, look over{" "}
            <a href={href("/review", { list: "guesses" })}>
              {counted(counts.guessed, "recent guess", "recent guesses")}
            </a>
            .
          </p>
        )}
        {hasDocuments ? (
          <Card title="Recent documents" actions={<a href={href("/documents")}>All documents</a>}>
            <DocumentList documents={recent.items} empty="No document yet." />
          </Card>
        ) : (
          <TryExamples />
        )}
      </div>
      <UnratedTiles piles={replies} />
      <EscalationsCard items={escalations} />
    </>
  );
  return { title: "Home", section: "Home", body };
});
