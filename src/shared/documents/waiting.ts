import type { counted } from "../core/wording.ts";
import type { WorkDeps } from "../work/contracts/deps.ts";
import type { DocumentsDeps } from "./contracts/deps.ts";

type Deps = Pick<DocumentsDeps, "documents" | "books"> & Pick<WorkDeps, "upkeep">;

/** The paperwork that waits for a person or a service, for the daily digest. */
export async function waitingPaperwork({ upkeep, documents, books }: Deps): Promise<Parameters<typeof counted>[]> {
  const { held, failed, waiting } = await upkeep.backlog();
  const notes = await Promise.all(
    (await documents.entities()).map((entity) => books(entity).listReviewNotes({ limit: 1_000, status: "open" })),
  );
  return [
    [held.count, "held document"],
    [failed.count, "failed document"],
    [waiting.count, "document waiting for a service", "documents waiting for a service"],
    [notes.flatMap(({ items }) => items).length, "review note"],
  ];
}
