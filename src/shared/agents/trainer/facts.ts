// Gathers what a batch of reviews needs: one call to each entity's books, and a few to D1, however many runs it has.
import pLimit from "p-limit";
import { fileUrl, type Standing } from "../../books/contracts/postings.ts";
import { documentOfUrl, fileKey, type StoredDocument } from "../../documents/contracts/documents.ts";
import { MAZDA } from "../../documents/reading/task.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import { coachingOf } from "./calls.ts";
import type { TrainerDeps } from "./contracts/deps.ts";
import type { DocumentRun } from "./grade.ts";

const CONNECTIONS = 6;
/** The file store has only just vouched for a file that came in this recently, so it is not asked again. */
const JUST_STORED_MS = 300_000;

async function standingsOf(services: TrainerDeps, documents: StoredDocument[]): Promise<Map<string, Standing>> {
  const standings = new Map<string, Standing>();
  for (const [entity, group] of Map.groupBy(documents, (document) => document.entity)) {
    const found = await services.books(entity).standings(group.map(({ id }) => id));
    for (const [id, standing] of Object.entries(found)) standings.set(id, standing);
  }
  return standings;
}

async function deadAmong(
  { documents, files, now }: TrainerDeps,
  references: string[],
  reviewed: StoredDocument[],
): Promise<Map<string, string>> {
  const since = now().getTime() - JUST_STORED_MS;
  const fresh = new Set(
    reviewed.flatMap(({ id, received_at }) => (Date.parse(received_at) > since ? fileUrl(id) : [])),
  );
  const urls = [...new Set(references).difference(fresh)];
  if (urls.length === 0) return new Map();
  const rows = await documents.stored(urls.flatMap((url) => documentOfUrl(url) ?? []));
  const hashes = new Map<string | null, string>(rows.map(({ id, sha256 }) => [id, sha256]));
  const dead = new Map<string, string>();
  await pLimit(CONNECTIONS).map(urls, async (url) => {
    const hash = hashes.get(documentOfUrl(url));
    if (!hash) dead.set(url, "there is no such document");
    else if (!(await files.has(fileKey(hash)))) dead.set(url, "its stored file is gone");
  });
  return dead;
}

/** By run id. A run that was not about a stored document is left out. */
export async function gatherRuns(
  services: TrainerDeps,
  traces: Trace[],
  documents: StoredDocument[],
  onModel: boolean,
): Promise<Map<string, DocumentRun>> {
  const byId = new Map(documents.map((document) => [document.id, document]));
  const coachedOn = traces.flatMap((trace) => coachingOf(trace)?.run_id ?? []);
  const [standings, attempts, earlier] = await Promise.all([
    standingsOf(services, documents),
    onModel ? services.reviews.attemptsOf(MAZDA, [...byId.keys()]) : ({} as Record<string, number>),
    coachedOn.length > 0 ? services.traces.get(coachedOn) : [],
  ]);
  const references = [...standings.values().flatMap((standing) => standing.references)];
  const dead = await deadAmong(services, references, documents);
  for (const trace of traces) {
    attempts[trace.subject] = Math.max(attempts[trace.subject] ?? 0, coachingOf(trace)?.attempt ?? 0);
  }

  const runs = new Map<string, DocumentRun>();
  for (const trace of traces) {
    const [document, standing] = [byId.get(trace.subject), standings.get(trace.subject)];
    if (!document || !standing) continue;
    const previous = earlier.find(({ id }) => id === coachingOf(trace)?.run_id)?.output;
    runs.set(trace.id, { trace, document, standing, dead, onModel, attempts: attempts[document.id] ?? 0, previous });
  }
  return runs;
}
