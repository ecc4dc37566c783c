import { z } from "zod";
import { type Letta, LettaHead } from "../contracts/letta.ts";
import { checkNames, projectionsIn, readFiles, writeFiles } from "./app-server-memory.ts";
import { offerProvider, type Provider, stopReflection } from "./app-server-settings.ts";
import { type Address, type Socket, withSocket } from "./app-server-socket.ts";
import { Runtime, runTurn } from "./app-server-turn.ts";
import { nullIfGone } from "./faults.ts";

const MEMORY_TAG = "git-memory-enabled";
/** The server gives these to every agent, the second at its first turn, so they say nothing of whose an agent is. */
const SERVER_TAGS = [MEMORY_TAG, "origin:letta-code"];
/** The server lists 20 unless told. Its order changes as agents run, so pages would miss some. */
const MAX_LISTED = 10_000;

export interface AppServerConfig extends Address {
  /** The handle that new agents are given. With none, the server chooses. */
  model: string | null;
  /** Connected as the server's openai-compatible provider, if it has none. */
  provider?: Provider;
}

const Agent = LettaHead.extend({
  system: z.string(),
  tools: z.array(z.object({ name: z.string(), description: z.string().nullish() })).default([]),
});
const OneAgent = z.object({ agent: Agent });

const headOf = ({ id, name, tags }: LettaHead): LettaHead => ({
  id,
  name,
  tags: tags.filter((tag) => !SERVER_TAGS.includes(tag)),
});

async function compile(socket: Socket, { agent_id, conversation_id }: Runtime, dry_run: boolean): Promise<string> {
  const command = { conversation_id, body: { agent_id, dry_run } };
  return (await socket.ask("conversation_recompile", command, z.object({ result: z.string() }))).result;
}

const homeOf = (agent_id: string): Runtime => ({ agent_id, conversation_id: "default" });

/** Letta's App Server, over its WebSocket. It runs in Node only. */
export function appServerLetta(config: AppServerConfig): Letta {
  const talking = new Set<Runtime>();
  const queues = new Map<string, Promise<unknown>>();

  /** One at a time for an agent: its files are a git repository, and half a write would be read as drift. */
  function inTurn<Result>(id: string, work: (socket: Socket) => Promise<Result>): Promise<Result> {
    const result = (queues.get(id) ?? Promise.resolve()).then(() => withSocket(config, work));
    const over: Promise<unknown> = result.catch(() => null).then(() => queues.get(id) === over && queues.delete(id));
    queues.set(id, over);
    return result;
  }

  async function connectProvider(socket: Socket): Promise<void> {
    if (config.provider) await offerProvider(socket, config.provider);
  }

  return {
    server: () =>
      withSocket(config, async (socket) => {
        await socket.tell("agent_list", { query: { limit: 1 } });
        return { api: "app_server", writes_files: true, model: config.model };
      }),

    create: ({ name, tags, system, files }) =>
      withSocket(config, async (socket) => {
        checkNames(files);
        await connectProvider(socket);
        const body = { name, system, tags: [...tags, MEMORY_TAG], model: config.model ?? undefined };
        const { id } = (await socket.ask("agent_create", { body }, OneAgent)).agent;
        try {
          await stopReflection(socket, homeOf(id));
          await writeFiles(socket, id, files);
          await compile(socket, homeOf(id), false);
          return id;
        } catch (error) {
          // Its id was never given out, so nobody else could finish it.
          await socket.tell("agent_delete", { agent_id: id }).catch(() => null);
          throw error;
        }
      }),

    read: (agent_id) =>
      inTurn(agent_id, async (socket) => {
        // First, because the files of a deleted agent stay readable.
        const found = await socket.ask("agent_retrieve", { agent_id }, OneAgent).catch(nullIfGone);
        if (!found) return null;
        const tools = found.agent.tools.map(({ name, description }) => ({ name, description: description ?? "" }));
        return { ...headOf(found.agent), system: found.agent.system, files: await readFiles(socket, agent_id), tools };
      }),

    list: (tag) =>
      withSocket(config, async (socket) => {
        const query = { tags: [tag], limit: MAX_LISTED };
        const { agents } = await socket.ask("agent_list", { query }, z.object({ agents: z.array(LettaHead) }));
        return agents.filter(({ tags }) => tags.includes(tag)).map(headOf);
      }),

    write: (agent_id, { system, files }) =>
      inTurn(agent_id, async (socket) => {
        checkNames(files);
        const { agent } = await socket.ask("agent_retrieve", { agent_id }, OneAgent);
        await writeFiles(socket, agent_id, files);
        if (agent.system !== system) await socket.tell("agent_update", { agent_id, body: { system } });
        // Or else a conversation under way would be given both the old text and the new.
        for (const runtime of [...talking]) if (runtime.agent_id === agent_id) await compile(socket, runtime, false);
      }),

    recompile: (agent_id, { dry_run }) =>
      inTurn(agent_id, async (socket) => {
        const prompt = await compile(socket, homeOf(agent_id), dry_run);
        return { prompt, projections: await projectionsIn(socket, agent_id, prompt) };
      }),

    remove: (agent_id) =>
      inTurn(agent_id, async (socket) => void (await socket.tell("agent_delete", { agent_id }).catch(nullIfGone))),

    converse: (message, answer, { signal }) =>
      withSocket(config, async (socket) => {
        // Each time, or a provider that someone has connected since would be sent our documents.
        await connectProvider(socket);
        // A conversation that starts in the middle of a write would have half of it.
        await queues.get(message.agent_id);
        const tools = message.tools.map(({ input_schema, ...tool }) => ({ ...tool, parameters: input_schema }));
        const options = {
          skill_sources: [],
          external_tools: tools.length > 0 ? [{ tools }] : [],
          mode: "standard",
          execution_settings: {
            allowed_tools: tools.map(({ name }) => name),
            disallowed_tools: [],
            disable_memory_guard: false,
          },
        };
        // Always a new one: a conversation whose socket dropped during a tool call never goes on.
        const start = { ...options, agent_id: message.agent_id, create_conversation: { body: {} } };
        const { runtime } = await socket.ask("runtime_start", start, z.object({ runtime: Runtime }));
        talking.add(runtime);
        try {
          await stopReflection(socket, runtime, options);
          return await runTurn({ socket, runtime, message, answer, signal });
        } finally {
          talking.delete(runtime);
        }
      }),
  };
}
