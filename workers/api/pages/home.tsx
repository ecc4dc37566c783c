import { counted } from "../../../src/shared/core/wording.ts";
import type { OcrEngine } from "../../../src/shared/documents/contracts/executor.ts";
import type { Question } from "../../../src/shared/documents/contracts/queue.ts";
import { MAZDA } from "../../../src/shared/documents/contracts/reading.ts";
import { EXAMPLE_ENTITY } from "../../../src/shared/documents/handlers/documents.ts";
import {
  getOcr,
  getReviewQueue,
  loadExamples,
  uploadDocument,
} from "../../../src/shared/documents/operations/documents.ts";
import { getFleet } from "../../../src/shared/fleet/operations.ts";
import { listNotices } from "../../../src/shared/work/operations.ts";
import { DocumentList } from "./documents/document-list.tsx";
import { EscalationsCard, escalationsForAPerson } from "./escalations/list.tsx";
import { page } from "./frame.tsx";
import { FleetLine } from "./loop/fleet.tsx";
import { ActionsLine } from "./manager/actions.tsx";
import { UnratedTiles, unratedPiles } from "./manager/questions.tsx";
import type { Html } from "./parts/blocks.tsx";
import { Card, Heading, Tile } from "./parts/blocks.tsx";
import { Call, DropZone, Submit } from "./parts/forms.tsx";
import { useVisit } from "./visit.ts";

const RECENT = 25;
const TILES: [sort: Question["sort"], label: string][] = [
  ["held", "Held for an answer"],
  ["failed", "Not readable"],
  ["note", "Notes to settle"],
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

function FirstSteps(): Html {
  const { href } = useVisit();
  return (
    <Card title="Start here">
      <ol class="stack">
        <li>
          <a href={href("/settings")}>Set your currency and date order</a>. Without them amounts are taken as US
          dollars, and you are asked about a date such as 03/04 that nothing settles.
        </li>
        <li>Drop in your paperwork. Each purchase becomes one expense, with all its documents.</li>
        <li>Whatever cannot be confirmed is held, and waits in Review with the reason.</li>
      </ol>
      <Call to={loadExamples} next={`/?entity=${EXAMPLE_ENTITY}`}>
        <Submit class="primary">Try the example documents</Submit>
        <span class="faint small">An invented food pantry's quarter, in books of its own.</span>
      </Call>
    </Card>
  );
}

page({ path: "/", summary: "The dashboard", input: {} }, async (visit) => {
  const { services, entity, read, href } = visit;
  const [recent, { questions, counts }, notices, bookkeeper, fleet, escalations, actions, replies, ocr] =
    await Promise.all([
      services.documents.list(entity, { limit: RECENT, order: "newest" }),
      read(getReviewQueue, { limit: 1 }),
      read(listNotices, { limit: 100 }),
      services.agents.get(MAZDA),
      services.fleet.all().then(({ length }) => (length > 0 ? read(getFleet) : null)),
      escalationsForAPerson(visit),
      services.actions.waiting(),
      unratedPiles(services),
      read(getOcr),
    ]);
  const approvals = notices.items.filter(({ kind, id }) => kind === "approval" && !id.startsWith("actions:"));
  const tiles = TILES.map(([sort, label]) => (
    <Tile figure={counts[sort]} label={label} to={href("/review", { sort })} />
  ));
  const body = (
    <>
      {bookkeeper?.settings.automation === false && (
        <p class="note alert bad" role="alert">
          Automation is off: no model is called and nothing is proposed.{" "}
          <a href={href("/settings/agents")}>The switch</a>
        </p>
      )}
      <Heading title="Home" />
      <FleetLine health={fleet} />
      <ActionsLine pending={actions.pending.count} blocked={actions.blocked.count} />
      <DropZone
        to={uploadDocument}
        title="Drop receipts, statements and ledgers here, or choose files"
        about="Photos, scans, PDFs, CSV, XLSX, OFX and e-mails, in any order, up to 25 MB each"
      >
        <OcrLine {...ocr} />
      </DropZone>
      <div id="paperwork" class="stack" data-live>
        {recent.items.length === 0 && questions.length === 0 ? (
          <FirstSteps />
        ) : (
          <>
            <h2>What needs a person</h2>
            <div class="tiles">
              {tiles}
              <Tile
                figure={approvals.length}
                label="Improvements to approve"
                to={approvals[0]?.path ?? href("/improvement")}
              />
            </div>
            {counts.uncategorised + counts.guessed > 0 && (
              <p class="faint small">
                When you have a moment:{" "}
                <a href={href("/review", { list: "uncategorised" })}>
                  {counted(counts.uncategorised, "payee")} with no category
                </a>
                , and{" "}
                <a href={href("/review", { list: "guesses" })}>
                  {counted(counts.guessed, "recent guess", "recent guesses")}
                </a>
                .
              </p>
            )}
            <Card title="Recent documents" actions={<a href={href("/documents")}>All documents</a>}>
              <DocumentList documents={recent.items} empty="No document yet." />
            </Card>
          </>
        )}
      </div>
      <UnratedTiles piles={replies} />
      <EscalationsCard items={escalations} />
    </>
  );
  return { title: "Home", section: "Home", body };
});
