import type { z } from "zod";
import type { ContextRule } from "../../core/context-rule.ts";
import type { Interruption } from "../../core/outage.ts";
import type { Judgement } from "../../core/verdict.ts";
import type { AgentSettings, Profile } from "./agents.ts";
import type { Borrowed, Case } from "./case.ts";
import type { Command, Draft } from "./command.ts";
import type { JsonSchema, Picture, Turns } from "./model.ts";
import type { Proposal, Terms } from "./proposal.ts";
import type { Coaching } from "./reviews.ts";
import type { InnerRun, RunMode, ToolCallRecord, Trace, Work } from "./trace.ts";
import type { WatchedRun } from "./watch.ts";
import type { MemoryFile, ToolDescription, Wrapper } from "./wrapper.ts";

/**
 * What an agent knows beyond its wrapper and its task, as JSON. The loop stores it and hands it back, and only the
 * agent's package looks inside.
 */
export type World = unknown;

export interface Task {
  subject: string;
  input: unknown;
  /** A case's labels, or those that came with a run. They go to the judge, and never into a prompt. */
  expected?: unknown;
  /** Apart from the input, which may become a case. */
  coaching?: Coaching;
  /** The same for every attempt at one run, so that a host replays what it finished. Else it runs afresh. */
  key?: string;
  /** Tells this run from an experiment's run of the same case and wrapper, which may be under way too. */
  occasion?: string;
  /** A delegated task has its caller's, in milliseconds since the epoch. */
  deadline?: number;
  /** Its model calls wait for these, once their money is reserved. */
  turns?: Turns;
}

/** What is the same for every task of a batch. */
export interface Setting {
  mode: RunMode;
  wrapper: Wrapper;
  world: World;
}

export interface Answer extends Task {
  output: unknown;
  /** For an evaluation that `reads_calls`. */
  tool_calls?: ToolCallRecord[];
}

/** As one number it is `right / labelled`. A run that was scored with a number has that of one. */
export interface Score {
  right: number;
  labelled: number;
}

export interface Evaluation {
  /** Whether it judges an answer by what the run's tools returned. */
  reads_calls?: boolean;
  /** One judgement for each answer, in order, or the outage that kept it from being judged. */
  judge(answers: Answer[], setting: Setting): Promise<(Judgement | Interruption)[]>;
  /** A model judge's score, or a sender's, is in the run's judgement. With `labelled` 0 the run could not be scored, and ties. */
  score(output: unknown, expected: unknown, judgement?: Judgement): Score;
  /** Whether this output, taking effect with no review, would be a wrong result. */
  harms(output: unknown, expected: unknown): boolean;
  /** A case's own amounts and ids, which no wrapper may quote. */
  privateFacts(labelled: Case): string[];
  /** The part of a case whose words no wrapper may copy. Without it, that is its input and its labels. */
  wording?(labelled: Case): unknown;
  /** Its cases are full of firms' names and capitalised headings, which a rule may well name. */
  namesArePublic?: boolean;
}

export type ToolClass = "PURE" | "EXTERNAL_REVERSIBLE" | "EXTERNAL_IRREVERSIBLE";

/** What a tool needs to start a run of its own. */
export interface ToolScope {
  /** The same on every attempt at the caller's run, and another each time that it is asked for one name. */
  keyFor(name: string): string;
  /** When it must stop waiting, in milliseconds since the epoch. */
  deadline: number;
  /** Nests a run under this call in the trace, and gives the work for it to add to. */
  begin(who: Pick<InnerRun, "agent" | "revision_id">): Work;
}

/** A held call, checked against the records. */
export interface Suggestion {
  summary: string;
  impact_cents: number;
  /** Null for a task that may leave nothing behind. The same suggestion has the same `id`. */
  filing: { id: string; file(given: unknown): Promise<Record<string, unknown>> } | null;
}

export interface Tool {
  name: string;
  class: ToolClass;
  input: z.ZodType;
  /** `HOLD_FOR_REVIEW`: a tool that has this is never run. It changes nothing, and throws when the call makes no sense. */
  hold?(input: unknown, task: Task): Promise<Suggestion>;
  /** `input` is the model's word. Whose data a tool may read is for `task` to say. */
  run(input: unknown, setting: Setting, task: Task, scope: ToolScope): Promise<unknown>;
}

/** An earlier live task that took effect and that nobody corrected. */
export interface Replay extends Task {
  /** The labels that independent evidence has confirmed; null when there is none. */
  confirmed: unknown;
}

/** Everything that a proposer may see. All of it comes from train cases. */
export interface Study {
  wrapper: Wrapper;
  world: World;
  /** The newest train cases, newest first, each with the active wrapper's fresh run of it. */
  runs: { case: Case; trace: Trace; score: Score }[];
  /** Earlier proposals that were turned down, so that the same idea does not come back each night. */
  rejected: Command[][];
}

/** What an agent's own code adds when a model takes its turns. No wrapper edit reaches it. */
export interface OnModel {
  /** False for a task that must never be sent to a model: the rules take it. */
  admits(input: unknown): boolean;
  /** Whether another answer could settle what held the rules' one. */
  mayHelp(judgement: Judgement): boolean;
  /** Marks the task's text as data. */
  quote(text: string): string;
  /** Ends the system message. It is the same for most tasks, so that it can be cached. */
  briefing(input: unknown, setting: Setting): string;
  pictures(input: unknown): Promise<Picture[]>;
  output_schema?: JsonSchema;
  parse(reply: string, input: unknown, setting: Setting): unknown;
}

/** For an agent whose conversation another service holds, calling back for the tools. */
export interface OnHost {
  /** Offered in place of the wrapper's, which may describe them otherwise. */
  toolset: ToolDescription[];
  max_calls?: number;
  /** It runs nowhere else. */
  only?: boolean;
}

/** Each throws, with the cause, on what the agent could not run. */
export interface Validation {
  /** Gives an imported case as it is to be stored. */
  parseCase?(given: Pick<Case, "input" | "expected">): Pick<Case, "input" | "expected">;
  /** The same for a task that comes with no labels. */
  parseInput?(input: unknown): unknown;
  /** Refuses a rule that a person adds, if the agent would never follow it. */
  checkRule?(rule: ContextRule): void;
  /** Refuses a submitted task that names something that is not there. */
  admit?(input: unknown): Promise<void>;
}

export interface Worlds {
  /** For an experiment or a proposer: it holds nothing learned from a holdout case. */
  frozen(): Promise<World>;
  /** For a task given by hand; the frozen one unless given. */
  live?(): Promise<World>;
}

/** The agent's own code, driven by the wrapper, with no model. */
export interface Rules {
  answer(input: unknown, setting: Setting): unknown;
  /** Its own search for edits that would mend the failures. */
  propose?(study: Study): Draft[];
  /** What a person could change that no wrapper can, when the failures point to it. */
  advise?(study: Study): string | null;
}

/** Where the loop is to learn about this agent otherwise than about any other. */
export interface Learning {
  /** Another agent's cases that are its own too. */
  borrows?: Borrowed;
  replays?(limit: number): Promise<Replay[]>;
  /** In place of the loop's study, for an agent whose cases cost too much to run afresh. It notes its own outcome. */
  study?(): Promise<void>;
  /** The most cases that a night reruns, for such an agent. */
  nightly_cases?: number;
  /** Words for whoever decides on a proposal. `cases` are those that it lists. */
  terms?(proposal: Proposal, cases: Case[]): Promise<Terms>;
  /** Whether a correction shows that the output was at fault. Without it, any wrong labelled field does. */
  overturned?(output: unknown, expected: unknown, judgement: Judgement): boolean;
  /** Whether an output is nothing but a guess. Such a run says nothing of the agent's other work. */
  onlyGuesses?(output: unknown): boolean;
  /** The guess that a run made by what its wrapper has learned, if it made one. `overturned` leaves that out. */
  guessIn?(output: unknown, expected: unknown, judgement: Judgement): LearnedGuess | null;
}

/** A guess has exceptions, and the wrapper before may have made none to compare it with. */
export interface LearnedGuess {
  /** The share of such guesses that a sound revision may get wrong. */
  allowance: number;
  wrong: boolean;
}

/** For an agent whose live runs take effect through an intake of its own. A task given by hand is then a shadow's. */
export interface Intake {
  /** Tells a person what to correct in place of a live run. */
  howToCorrect(subject: string): string;
  /** How many tasks it has taken in and not finished. Their runs may be under way, and not stored yet. */
  pending?(): Promise<number>;
  /** Called at least once after each activation and rollback. */
  onActivated?(): Promise<void>;
}

/** For an agent that delegates to others. */
export interface Leader {
  /** Whether all that is wrong with a run came from those that it delegated to, who answer for it themselves. */
  inherited(run: Pick<WatchedRun, "output" | "tool_calls" | "judgement" | "expected">): boolean;
  /** The active revisions of those that it delegates to under this profile. Its runs under others are not used again. */
  teamRevisions(profile: Profile): Promise<string[] | null>;
}

/** For an agent that works within another's runs. */
export interface Member {
  leader: string;
  /** Its own part of such a run. */
  partOf(run: WatchedRun): WatchedRun | null;
}

/** What an agent may have. The loop does without each. */
export interface Capabilities {
  /** Where its defaults differ from every other agent's. */
  settings: Partial<AgentSettings>;
  validation: Validation;
  /** Its inputs are its owner's own: an object fills the template's variables, and a list of messages is sent as such. */
  freeform: true;
  world: Worlds;
  rules: Rules;
  onModel: OnModel;
  onHost: OnHost;
  /** What a host holds for a wrapper that has none of its own. */
  memoryFiles: MemoryFile[];
  /** The most turns that one conversation may take, where the kernel's own limit is too few. */
  max_turns: number;
  /** Carries out a task that is more than one conversation, adding to `work` as it goes. */
  conduct(task: Task, setting: Setting, work: Work): Promise<unknown>;
  /** In place of the one that its profile names. */
  evaluation: Evaluation;
  learning: Learning;
  intake: Intake;
  leads: Leader;
  serves: Member;
}

export interface AgentPackage extends Partial<Capabilities> {
  name: string;
  profile: Profile;
  firstWrapper: Wrapper;
  tools: Tool[];
  /** The task as the text that a prompt carries. */
  describe(input: unknown): string;
}

export const frozenWorldOf = async ({ world }: AgentPackage): Promise<World> => (await world?.frozen()) ?? null;
