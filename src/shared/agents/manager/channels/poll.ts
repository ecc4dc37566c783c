import type { JobStep } from "../../../core/job.ts";
import { messageOf } from "../../../core/refusal.ts";
import { type BotState, type Chat, ChatFault, NO_CHAT_USERS, pollJob, type Room } from "../contracts/channels.ts";
import type { ManagerDeps } from "../contracts/deps.ts";
import { firstCursor, pagesAfter } from "./paging.ts";
import { type Bot, questionsIn } from "./questions.ts";
import { roleFault } from "./roles.ts";

/** A step shares its queue with the answers, and its invocation's 1,000 D1 queries. */
const STEP_MS = 15_000;
const STEP_WRITES = 100;
/** A restart of the server is not worth a notice. */
const FAILURES_BEFORE_NOTICE = 5;

const UNSTARTED: BotState = {
  user: null,
  began_at: 0,
  cursors: {},
  room_faults: {},
  polled_at: null,
  fault: null,
  failures: 0,
};

export async function queuePolls({ channels, jobs }: ManagerDeps): Promise<void> {
  for (const agent of channels.bots.keys()) await jobs.nudge(pollJob(agent));
}

/** Forgets the channels that the bot has left: what is said while it is away is history when it comes back. */
function keepCursors(state: BotState, bot: Bot, rooms: Room[]): void {
  const isFirstStart = state.user?.id !== bot.me.id;
  if (isFirstStart) state.began_at = rooms.reduce((newest, room) => Math.max(newest, room.last_post_at), 0);
  const kept = rooms.map(({ id, last_post_at }) => [
    id,
    isFirstStart ? { at: last_post_at, post_id: null } : state.cursors[id],
  ]);
  state.cursors = Object.fromEntries(kept.filter(([, cursor]) => cursor));
  state.room_faults = Object.fromEntries(
    Object.entries(state.room_faults).filter(([id]) => rooms.some((room) => room.id === id)),
  );
  state.user = bot.me;
}

/** Brings `state` up to date as it goes, so that what it has done is kept when it throws. */
async function readRooms(services: ManagerDeps, agent: string, chat: Chat, state: BotState): Promise<JobStep> {
  const { channels, mailboxes } = services;
  const unfit = await roleFault(services, agent);
  if (unfit) throw new ChatFault("setup", unfit);
  const allowed = channels.chatReaders.users;
  if (allowed.length === 0) throw new ChatFault("setup", NO_CHAT_USERS);
  state.holders ??= {};
  const bot = { agent, chat, me: await chat.me(), allowed, holders: state.holders };
  const rooms = (await chat.rooms()).filter((room) => room.delete_at === 0);
  keepCursors(state, bot, rooms);

  const deadline = services.now().getTime() + STEP_MS;
  let writes = 0;
  // Another step follows at once only if this one got somewhere, or a slow server would be asked without end.
  let rest: JobStep = "done";
  const isSpent = (): boolean => writes >= STEP_WRITES || services.now().getTime() > deadline;
  const hasFailed = ({ id }: Room): boolean => id in state.room_faults;

  // One that failed last time goes last, so that its timeout delays no other. The others go newest first.
  for (const room of rooms.toSorted(
    (a, b) => Number(hasFailed(a)) - Number(hasFailed(b)) || b.last_post_at - a.last_post_at,
  )) {
    if (room.last_post_at <= (state.cursors[room.id]?.at ?? -1)) {
      delete state.room_faults[room.id];
      continue;
    }
    if (isSpent()) return hasFailed(room) ? "done" : rest;
    try {
      const from = state.cursors[room.id] ?? (await firstCursor(chat, bot.me, room, state.began_at));
      state.cursors[room.id] = from;
      for await (const [posts, cursor] of pagesAfter(chat, room.id, from)) {
        const letters = await questionsIn(bot, room, posts);
        for (const letter of letters) await mailboxes.receive(letter);
        state.cursors[room.id] = cursor;
        writes += letters.length;
        rest = "again";
        if (isSpent()) return rest;
      }
      delete state.room_faults[room.id];
    } catch (error) {
      if (!(error instanceof ChatFault) || error.kind === "setup" || error.kind === "throttled") throw error;
      if (!hasFailed(room)) rest = "again";
      state.room_faults[room.id] = `${room.name}: ${error.message}`;
    }
  }
  return "done";
}

/** A failure is recorded and not thrown: a job that gave up would never be polled again. */
export async function pollMattermost(services: ManagerDeps, agent: string): Promise<JobStep> {
  const { bots, botStates } = services.channels;
  const chat = bots.get(agent);
  if (!chat) return "done";
  const state = (await botStates.get(agent)) ?? structuredClone(UNSTARTED);
  let step: JobStep = "done";
  try {
    step = await readRooms(services, agent, chat, state);
    Object.assign(state, { polled_at: services.now().toISOString(), fault: null, failures: 0 });
  } catch (error) {
    const fault = error instanceof ChatFault ? error : null;
    if (fault?.kind === "throttled") step = { wait_seconds: fault.wait_seconds, reason: fault.message };
    state.fault = messageOf(error);
    state.failures += fault?.kind === "setup" ? FAILURES_BEFORE_NOTICE : 1;
  }
  await botStates.put(agent, state);

  const id = `mattermost:${agent}:down`;
  const notice = { id, kind: "outage", title: `${agent} cannot read Mattermost`, path: null, mark: 1 } as const;
  const isDown = state.failures >= FAILURES_BEFORE_NOTICE;
  await services.notices.stand(id, isDown ? [{ ...notice, detail: state.fault ?? "" }] : []);
  return step;
}
