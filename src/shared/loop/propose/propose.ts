import { interruptionOf } from "../../core/outage.ts";
import { messageOf } from "../../core/refusal.ts";
import { counted } from "../../core/wording.ts";
import type { Draft } from "../contracts/command.ts";
import { isCutOff } from "../contracts/model.ts";
import { OPEN_STATUSES, type Proposal } from "../contracts/proposal.ts";
import type { Runtime } from "../contracts/runtime.ts";
import type { Wrapper } from "../contracts/wrapper.ts";
import { brief } from "./briefing.ts";
import { type Archive, PROPOSER, recall, recollect, rejections, trainRecord, trainSigns } from "./history.ts";
import type { Lesson } from "./lessons.ts";
import { removesNote } from "./likeness.ts";
import { countNotes, pruning } from "./notes.ts";
import { parseReply, replySchema } from "./reply.ts";
import { applicable, type Ground, type Vetted, vetDraft, vetIdea } from "./vet.ts";

const CANDIDATES_COMPARED = 12;
const FRONT_SIZE = 3;

export interface Front {
  members: Proposal[];
  /** The train cases that one or another of them mended. */
  mended: number;
}

/**
 * The proposer's own promising candidates that are best on different cases: each mends a train case that none of the
 * stronger ones does. One whose commands the wrapper can no longer take is left out.
 */
export async function frontOf(archive: Archive, applies: (draft: Draft) => boolean): Promise<Front> {
  const gain = ({ experiment: { train } }: Proposal): number => train.wins - train.losses;
  const candidates = (await recall(archive, ["inconclusive", "awaiting_approval", "superseded"]))
    .filter((old) => old.created_by === PROPOSER && gain(old) > 0 && applies(old))
    .slice(0, CANDIDATES_COMPARED)
    .sort((a, b) => gain(b) - gain(a));
  const mended = new Set<string>();
  const members: Proposal[] = [];
  for (const candidate of candidates) {
    const won = [...(await trainSigns(archive, candidate))].filter(([id, sign]) => sign > 0 && !mended.has(id));
    if (won.length === 0) continue;
    for (const [identity] of won) mended.add(identity);
    if (members.push(candidate) === FRONT_SIZE) break;
  }
  return { members, mended: mended.size };
}

/** A small holdout proves only a large gain, so gains that are too small alone are tested together. */
export function combination({ members, mended }: Front): Draft | null {
  if (members.length < 2) return null;
  const names = members.map(({ id }) => id).join(" and ");
  return {
    reason: `Combines ${names}, which mend different train cases: ${counted(mended, "case")} between them.`,
    commands: members.flatMap(({ commands }) => commands),
  };
}

const IDEAS_PER_REPLY = 3;
const ERROR_CHARACTERS = 300;

type Reflector = Archive & Pick<Runtime, "context" | "model">;

/** What a study has to file so far, and what it has to say of the rest. */
export interface Harvest {
  drafts: Draft[];
  remarks: string[];
}

/** What earlier experiments left for this study. */
export interface Past extends Ground {
  front: Front;
}

export async function pastOf(runtime: Reflector, wrapper: Wrapper, trainSize: number): Promise<Past> {
  const applies = ({ commands }: Draft): boolean =>
    applicable(wrapper, commands).some((command) => !removesNote(command));
  const [notes, rejected, open, front] = await Promise.all([
    countNotes(runtime, wrapper),
    rejections(runtime, trainSize),
    recall(runtime, OPEN_STATUSES),
    frontOf(runtime, applies),
  ]);
  return { wrapper, notes, rejected, pending: open.map(({ commands }) => commands), front };
}

function gather<Offer>(
  so: Harvest,
  past: Past,
  offers: Offer[],
  vet: (offer: Offer, ground: Ground) => Vetted,
): Harvest {
  const [drafts, remarks] = [[...so.drafts], [...so.remarks]];
  for (const offer of offers) {
    const vetted = vet(offer, { ...past, pending: [...past.pending, ...drafts.map(({ commands }) => commands)] });
    if (vetted.draft) drafts.push(vetted.draft);
    remarks.push(...vetted.remarks);
  }
  return { drafts, remarks };
}

/** The drafts that need no model: earlier candidates combined, and harmful notes pruned. */
export function tidy(so: Harvest, past: Past): Harvest {
  const drafts = [combination(past.front), pruning(past.notes)].filter((draft) => draft !== null);
  return gather(so, past, drafts, vetDraft);
}

/** One call to the model. Only an outage is thrown: whatever else goes wrong is a remark. */
export async function reflect(runtime: Reflector, so: Harvest, past: Past, lesson: Lesson): Promise<Harvest> {
  const { package: agent, persistence } = runtime;
  const remark = (text: string): Harvest => ({ ...so, remarks: [...so.remarks, text] });
  const subjects = lesson.failures.map((run) => run.case.id);
  const coaching = await persistence.reviews.coachingFor(agent.name, subjects);
  const { messages, sources } = brief(agent, {
    ...past,
    lesson,
    coaching: new Map(Object.entries(coaching)),
    rejected: recollect(past.rejected),
    promising: past.front.members.map((old) => ({ commands: old.commands, result: trainRecord(old) })),
  });
  const request = { subject: "study", messages, output_schema: replySchema(past.wrapper) };
  let reply: string;
  try {
    reply = (await runtime.model("experiment", "proposer").complete(request)).text;
  } catch (error) {
    const outage = interruptionOf(error);
    if (outage && !outage.refused) throw error;
    if (isCutOff(error)) return remark(error.message);
    return remark(`The model refused the proposer's request: ${messageOf(error).slice(0, ERROR_CHARACTERS)}`);
  }
  const ideas = parseReply(reply);
  if (!ideas) return remark("The model's reply held no complete JSON.");
  if (ideas.length === 0) return remark("The model's reply held no proposal.");
  const inputs = [...lesson.failures, ...lesson.passes].map(({ trace }) => agent.describe(trace.input));
  return gather(so, past, ideas.slice(0, IDEAS_PER_REPLY), (idea, ground) =>
    vetIdea(idea, ground, { sources, inputs }),
  );
}
