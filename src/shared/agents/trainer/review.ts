import pLimit from "p-limit";
import { documentOfUrl, fileUrl, type Standing } from "../../books/contracts/postings.ts";
import type { JobStep } from "../../core/job.ts";
import { messageOf } from "../../core/refusal.ts";
import { sleep } from "../../core/time.ts";
import { coachingOf } from "../../documents/contracts/calls.ts";
import { fileKey, type StoredDocument } from "../../documents/contracts/documents.ts";
import { MAZDA } from "../../documents/contracts/reading.ts";
import { type OwedReview, type Review, trainerJob } from "../../loop/contracts/reviews.ts";
import type { Runtime } from "../../loop/contracts/runtime.ts";
import type { Trace } from "../../loop/contracts/trace.ts";
import { reportBrokenInvariant } from "../../loop/index.ts";
import type { TrainerDeps } from "./contracts/deps.ts";
import {
  type DocumentRun,
  defect,
  failures,
  fault,
  type Grade,
  gradeDocumentRun,
  gradeOtherRun,
  gradeWithoutRun,
  RULES_CRASH,
} from "./grade.ts";
import { toMarkdown } from "./report.ts";

// Gathers what a batch of reviews needs: one call to each entity's books, and a few to D1, however many runs it has.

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
async function gatherRuns(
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

/** Each trace may hold 200,000 characters, and a Worker has 128 MB. */
const BATCH = 100;
/** Each takes some twenty of the 1,000 queries that D1 allows an invocation. */
const ALONE = 25;
/** Spent in the job, since a queue delays by whole seconds and `/v1/status` would wait that long after a burst. */
const REST_MS = 200;

function gradeSafely(trace: Trace, run: DocumentRun | undefined): Grade {
  try {
    return run ? gradeDocumentRun(run) : gradeOtherRun(trace);
  } catch (error) {
    // Thrown further, one run would keep its whole batch from ever being reviewed.
    return defect([fault("review", `The run could not be reviewed: ${messageOf(error)}`)]);
  }
}

async function reviewAll(services: TrainerDeps, mazda: Runtime, ids: string[]): Promise<Review[]> {
  const stored = await services.traces.get(ids);
  const isMazdas = ({ agent }: Trace): boolean => agent === MAZDA;
  const subjects = stored.filter(isMazdas).map(({ subject }) => subject);
  const documents = await services.documents.getAll([...ids, ...subjects]);
  const runs = await gatherRuns(services, stored.filter(isMazdas), documents, mazda.package.profile.llm !== "rules");
  const reviewed_at = services.now().toISOString();

  // After an outage a document gets a new run, so it is the document that stalls, and not this run.
  const ofRuns = stored
    .filter((trace) => !(trace.outage && runs.has(trace.id)))
    .map((trace) => {
      const { id, agent, subject, revision_id } = trace;
      const attempt = (runs.has(id) && coachingOf(trace)?.attempt) || 0;
      return { id, agent, subject, run_id: id, revision_id, attempt, reviewed_at, ...gradeSafely(trace, runs.get(id)) };
    });
  const ofDocuments = documents.flatMap((document) => {
    const { id } = document;
    const grade = ids.includes(id) && gradeWithoutRun(document);
    return grade
      ? { id, agent: MAZDA, subject: id, run_id: null, revision_id: null, attempt: 0, reviewed_at, ...grade }
      : [];
  });
  const owedAt = ({ id }: Review): number => ids.indexOf(id);
  return [...ofRuns, ...ofDocuments].sort((a, b) => owedAt(a) - owedAt(b));
}

async function escalate(services: TrainerDeps, mazda: Runtime, defects: Review[]): Promise<void> {
  for (const review of defects) await services.escalate(toMarkdown(review, services.repoPath), review.id);
  // One notice for each kind of defect: a lost bucket must not raise a thousand.
  for (const [name, [review]] of Map.groupBy(defects, ({ checks }) => failures(checks)[0]?.name)) {
    if (!review) continue;
    await services.notices.raise({
      id: `defect:${name}`,
      kind: "failed",
      title: `The Trainer found a defect of the application (${name})`,
      detail: `${review.summary} Any others are among the runs. Or run: mazda trainer --verdict FAIL`,
      path: review.run_id ? `/runs/${review.run_id}` : `/documents/${review.subject}`,
    });
  }
  for (const { run_id, revision_id, checks } of defects) {
    // A wrapper changes the code of neither the books nor the judge, so rolling it back would mend nothing there.
    const crash = failures(checks).find(({ name }) => name === RULES_CRASH);
    if (crash && run_id && revision_id)
      await reportBrokenInvariant(mazda, { revision_id, run_id, detail: crash.detail });
  }
}

/** Gives whether more work is coming. What is owed is struck off last, so after a crash it is simply done again. */
async function reviewBatch(services: TrainerDeps, mazda: Runtime, owed: OwedReview[]): Promise<boolean> {
  const ids = owed.map(({ id }) => id);
  const reviews = await reviewAll(services, mazda, ids);
  await services.reviews.put(reviews);
  // Without a rest, a stream of uploads that intake keeps up with would be reviewed one by one.
  const isBusy = (await services.documents.pending()) > 0 || (await services.reviews.pending()) > owed.length;

  const coached = reviews.flatMap(({ next_attempt, subject }) => (next_attempt ? subject : []));
  if (coached.length > 0) await services.documents.reread({ held: coached });
  const defects = reviews.filter(({ outcome }) => outcome === "C");
  await escalate(services, mazda, defects);
  await services.reviews.settle(owed);
  return isBusy;
}

/** Reviews one batch. After a failure it takes a few alone, so that one which cannot be made holds up no other. */
export async function advanceReviews(services: TrainerDeps, mazda: Runtime, attempts: number): Promise<JobStep> {
  const { reviews } = services;
  const owed = await reviews.owed(BATCH);
  if (owed.length === 0) return "done";
  if (attempts > 1 || owed.some(({ failure }) => failure !== null)) {
    for (const one of owed.slice(0, ALONE)) {
      await reviewBatch(services, mazda, [one]).catch((error) => reviews.setAside(one.id, messageOf(error)));
    }
    return "again";
  }
  const isBusy = await reviewBatch(services, mazda, owed);
  if (owed.length === BATCH) return "again";
  if (isBusy) await sleep(REST_MS);
  // Whoever stored a run meanwhile has asked for another step, or will when intake is done.
  return "done";
}

/** One that gave up is left so until the night, or it would never be seen to have failed. */
export async function wakeTrainer({ reviews, jobs }: TrainerDeps): Promise<void> {
  if ((await reviews.pending()) > 0) await jobs.nudge(trainerJob());
}

/** While documents are still to be read the Trainer keeps out of their way. The sweep wakes it each minute regardless. */
export async function wakeTrainerIfIdle({ documents, jobs }: TrainerDeps): Promise<void> {
  if ((await documents.pending()) === 0) await jobs.nudge(trainerJob());
}
