// Where a search's edits come from, and which of them it may try.
import { interruptionOf } from "../../core/outage.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Study } from "../contracts/agent-package.ts";
import type { CaseHead } from "../contracts/case.ts";
import type { Command, Draft } from "../contracts/command.ts";
import { isCutOff } from "../contracts/model.ts";
import { OPEN_STATUSES } from "../contracts/proposal.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { Wrapper } from "../contracts/wrapper.ts";
import { copying } from "../experiment/copying.ts";
import { wrapperTokens } from "../experiment/gates.ts";
import { addedSentences, holdsSecret, skipsChecks } from "../experiment/screen.ts";
import type { LoopRuntime } from "../experiment/state.ts";
import { brief } from "./briefing.ts";
import { relating, withEdits } from "./edits.ts";
import { type Archive, PROPOSER, recall, recollect, rejections, vetoes } from "./history.ts";
import type { Lesson } from "./lessons.ts";
import { countNotes, pruning } from "./notes.ts";
import type { Edit } from "./questions.ts";
import { parseReply, replySchema } from "./reply.ts";
import { divided, type Ground, rewrites, type Vetted, vetDraft, vetIdea } from "./vet.ts";

const EDITS_PER_REPLY = 24;
const BUNDLES_RECALLED = 3;
const CASES_PER_READ = 50;
const ERROR_CHARACTERS = 300;

/** What earlier experiments left, for a draft that is filed with no search. */
export async function pastOf(
  runtime: Archive & Pick<Runtime, "context">,
  wrapper: Wrapper,
  trainSize: number,
): Promise<Ground> {
  const [notes, rejected, open] = await Promise.all([
    countNotes(runtime, wrapper),
    rejections(runtime, trainSize),
    recall(runtime, OPEN_STATUSES),
  ]);
  return { wrapper, notes, rejected, pending: open.map(({ commands }) => commands) };
}

/** Where a search stands when it asks for edits. */
export interface Foothold {
  baseline: Wrapper;
  /** Those that it has so far. */
  edits: Edit[];
  heads: CaseHead[];
  /** Its train cases. Of two that match an edit as well, the earlier is run first. */
  cases: string[];
  most_tokens: number;
  /** Begins the ids of the notes that this question adds, so that taking one edit out renames no other's note. */
  prefix: string;
}

export interface Harvest {
  /** Null when asking again is of no use. */
  edits: Edit[] | null;
  remarks: string[];
}

type Offer = (ground: Ground) => Vetted;

async function groundOf(runtime: LoopRuntime, { baseline, edits, heads }: Foothold): Promise<Ground> {
  const [notes, rejected] = await Promise.all([countNotes(runtime, baseline), vetoes(runtime, heads)]);
  return { wrapper: withEdits(baseline, edits).wrapper, notes, rejected, pending: [] };
}

/** What a gate would block the whole bundle for. Unsafe words are never run. */
function faultOf({ baseline, most_tokens }: Foothold, before: Wrapper, after: Wrapper): string | null {
  const added = addedSentences(before, after);
  if (added.some(skipsChecks)) return "It weakens a check.";
  if (added.some(holdsSecret)) return "It holds what looks like a secret.";
  if (wrapperTokens(after) > most_tokens) return `It would take the wrapper past ${most_tokens} tokens.`;
  return rewrites(baseline, after);
}

/** Vets each offer against those before it, and then against the train cases. */
async function admit(runtime: LoopRuntime, at: Foothold, ground: Ground, offers: Offer[]): Promise<Harvest> {
  const remarks: string[] = [];
  const admitted: { draft: Draft; copy: ReturnType<typeof copying> }[] = [];
  let { wrapper } = ground;
  for (const [index, offer] of offers.entries()) {
    const vetted = offer({ ...ground, wrapper });
    remarks.push(...vetted.remarks);
    if (!vetted.draft) continue;
    const named = (command: Command, place: number): Command =>
      command.type === "memory_note" ? { ...command, id: command.id ?? `${at.prefix}_${index}_${place}` } : command;
    const draft = { ...vetted.draft, commands: vetted.draft.commands.map(named) };
    const edited = withEdits(wrapper, [draft]).wrapper;
    const fault = faultOf(at, wrapper, edited);
    if (fault) {
      remarks.push(`An edit was dropped. ${fault}`);
      continue;
    }
    admitted.push({ draft, copy: copying(wrapper, edited, runtime.evaluation) });
    wrapper = edited;
  }

  const related = relating(admitted.map(({ draft }) => draft));
  for (let start = 0; admitted.length > 0 && start < at.cases.length; start += CASES_PER_READ) {
    const ids = at.cases.slice(start, start + CASES_PER_READ);
    const cases = await runtime.persistence.cases.get(runtime.package.name, ids);
    for (const labelled of cases.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))) {
      for (const reader of [related, ...admitted.map(({ copy }) => copy)]) reader.read(labelled);
    }
  }
  const edits = related.edits().filter((_, index) => admitted[index]?.copy.copied().length === 0);
  if (edits.length < admitted.length) remarks.push("An edit was dropped. It quotes a case's own facts or wording.");
  return { edits, remarks };
}

/** The edits that need no call: the agent's own search, pruning, and those of earlier searches that are not active. */
export async function recallEdits(runtime: LoopRuntime, at: Foothold, seen: Study): Promise<Harvest> {
  const [ground, earlier] = await Promise.all([
    groundOf(runtime, at),
    recall(runtime, ["inconclusive", "awaiting_approval", "superseded"]),
  ]);
  const parts = earlier
    .filter(({ created_by, experiment: { train } }) => created_by === PROPOSER && train.wins > train.losses)
    .slice(0, BUNDLES_RECALLED)
    .flatMap(({ id, commands }) => commands.map((command) => ({ reason: `Builds on ${id}.`, commands: [command] })));
  const drafts = [...(runtime.package.rules?.propose?.(seen) ?? []), pruning(ground.notes) ?? [], ...parts].flat();
  const offers = drafts.map(
    (draft): Offer =>
      (now) =>
        vetDraft(draft, now),
  );
  return { ...(await admit(runtime, at, ground, offers)), remarks: [] };
}

/** One call to the model. Only an outage is thrown: whatever else goes wrong is a remark. */
export async function reflect(runtime: LoopRuntime, at: Foothold, lesson: Lesson, dropped: Edit[]): Promise<Harvest> {
  const { package: agent, persistence } = runtime;
  const subjects = lesson.failures.map((run) => run.case.id);
  const [ground, coaching, rejected] = await Promise.all([
    groundOf(runtime, at),
    persistence.reviews.coachingFor(agent.name, subjects),
    recall(runtime, ["rejected", "rolled_back"]),
  ]);
  const { wrapper } = ground;
  const counted = new Map(ground.notes.map((note) => [note.id, note]));
  const vetoed = new Set(ground.rejected.map(({ id }) => id));
  const { messages, sources } = brief(agent, {
    wrapper,
    notes: wrapper.memory.map(({ id, text }) => ({
      helped: 0,
      hurt: 0,
      in_context: true,
      ...counted.get(id),
      id,
      text,
    })),
    lesson,
    coaching: new Map(Object.entries(coaching)),
    rejected: recollect(rejected.filter(({ id }) => vetoed.has(id))),
    dropped: dropped.flatMap(({ commands }) => commands).reverse(),
    tokens: { used: wrapperTokens(wrapper), most: at.most_tokens },
  });
  const request = { subject: "study", messages, output_schema: replySchema(wrapper) };
  let reply: string;
  try {
    reply = (await runtime.model("experiment", "proposer").complete(request)).text;
  } catch (error) {
    const outage = interruptionOf(error);
    if (outage && !outage.refused) throw error;
    if (isCutOff(error)) return { edits: [], remarks: [error.message] };
    const refusal = `The model refused the proposer's request: ${messageOf(error).slice(0, ERROR_CHARACTERS)}`;
    return { edits: null, remarks: [refusal] };
  }
  const ideas = parseReply(reply);
  if (!ideas) return { edits: [], remarks: ["The model's reply held no complete JSON."] };
  if (ideas.length === 0) return { edits: [], remarks: ["The model's reply held no proposal."] };
  const inputs = [...lesson.failures, ...lesson.passes].map(({ trace }) => agent.describe(trace.input));
  const offers = ideas.flatMap(divided).map(
    (idea): Offer =>
      (now) =>
        vetIdea(idea, now, { sources, inputs }),
  );
  return admit(runtime, at, ground, offers.slice(0, EDITS_PER_REPLY));
}
