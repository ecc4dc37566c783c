import { createRoster } from "../../../src/shared/app.ts";
import { urlOf } from "../../../src/shared/core/operation.ts";
import { NO_OCR, type OcrEngine } from "../../../src/shared/documents/contracts/executor.ts";
import type { Question } from "../../../src/shared/documents/contracts/queue.ts";
import { EXAMPLE_ENTITY } from "../../../src/shared/documents/handlers/examples.ts";
import { loadExamples } from "../../../src/shared/documents/operations/examples.ts";
import { uploadDocument } from "../../../src/shared/documents/operations/uploads.ts";
import { reviewQueue } from "../../../src/shared/documents/queue.ts";
import { MAZDA } from "../../../src/shared/documents/reading/task.ts";
import { fleetHealth } from "../../../src/shared/fleet/health.ts";
import { DocumentList } from "./documents/document-list.tsx";
import { EscalationsCard, escalationsForAPerson } from "./escalations/list.tsx";
import { page } from "./frame.tsx";
import { FleetLine } from "./loop/fleet.tsx";
import { ActionsLine } from "./manager/actions.tsx";
import { UnratedTiles, unratedPiles } from "./manager/unrated.tsx";
import { Card, Heading, Tile } from "./parts/blocks.tsx";
import { Call, Submit } from "./parts/forms.tsx";
import type { Html } from "./parts/html.ts";
import { useVisit } from "./visit.ts";

const RECENT = 25;
const TILES: [sort: Question["sort"], label: string][] = [
  ["held", "Held documents"],
  ["failed", "Not readable"],
  ["note", "Notes to settle"],
  ["vendor", "Unknown vendors"],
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

function DropZone({ ocr }: { ocr: OcrEngine }): Html | null {
  const { entity, may } = useVisit();
  if (!may(uploadDocument)) return null;
  return (
    <div class="stack">
      <label class="card drop" for="picker">
        <strong>Drop receipts, statements and ledgers here, or choose files</strong>
        <span class="faint small">Photos, scans, PDFs, CSV, XLSX, OFX and e-mails, in any order, up to 25 MB each</span>
        <input id="picker" class="unseen" type="file" multiple data-url={urlOf(uploadDocument, { entity })} />
        <span id="sending" role="status" />
      </label>
      <OcrLine {...ocr} />
      <ul id="refused" class="plain stack" aria-live="polite" />
    </div>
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
        <span class="faint small">They are invented, and go into books of their own.</span>
      </Call>
    </Card>
  );
}

page({ path: "/", summary: "The dashboard", input: {} }, async (visit) => {
  const { services, entity, href } = visit;
  const [recent, { questions, more }, notices, bookkeeper, fleet, escalations, actions, replies, ocr] =
    await Promise.all([
      services.documents.list(entity, { limit: RECENT, order: "newest" }),
      reviewQueue(services, { entity }),
      services.notices.list({ limit: 100, open: true }),
      services.agents.get(MAZDA),
      services.fleet.all().then(({ length }) => (length > 0 ? fleetHealth(createRoster(services)) : null)),
      escalationsForAPerson(services),
      services.actions.waiting(),
      unratedPiles(services),
      services.executor?.engine() ?? NO_OCR,
    ]);
  const approvals = notices.items.filter(({ kind, id }) => kind === "approval" && !id.startsWith("actions:"));
  const tiles = TILES.map(([sort, label]) => {
    const own = questions.filter((item) => item.sort === sort);
    return (
      <Tile
        figure={`${own.length}${more.includes(sort) ? "+" : ""}`}
        label={label}
        to={href("/review", { item: own[0]?.id })}
      />
    );
  });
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
      <DropZone ocr={ocr} />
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
