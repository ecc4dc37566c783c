import { z } from "zod";
import { type Letta, LettaHead } from "../contracts/letta.ts";
import { checkNames, projectionsIn, readFiles, writeFiles } from "./app-server-memory.ts";
import { type Address, type Socket, withSocket } from "./app-server-socket.ts";
import { Runtime, runTurn } from "./app-server-turn.ts";
import { down, misconfigured, nullIfGone } from "./faults.ts";

// The App Server's settings are shared by all who use it. Mazda needs two of them, and must change them for nobody else.

const PROVIDER = "openai-compatible";
const STATUS_MS = 30_000;
const ABOUT = "Mazda's conversations with this agent run in this folder, so that their settings apply to no others.\n";

export interface Provider {
  baseUrl: string;
  apiKey: string;
}

const Reflection = z.object({ reflection_settings: z.object({ trigger: z.string(), step_count: z.number() }) });
const Status = z.object({
  type: z.literal("update_device_status"),
  runtime: z.object({ agent_id: z.string() }),
  device_status: z.object({ memory_directory: z.string() }),
});
const Providers = z.object({
  providers: z.array(
    z.object({ id: z.string(), connected: z.object({ is_connected: z.boolean(), base_url: z.string().optional() }) }),
  ),
});

/** Starts the runtime again. Its status is the only place where the server names a path of the agent's own. */
async function memoryFolderOf(socket: Socket, start: Runtime): Promise<string> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(down("Letta did not send its status in time.")), STATUS_MS);
  try {
    const coming = socket.frames(late.signal);
    await socket.tell("runtime_start", start);
    for await (const frame of coming) {
      const status = Status.safeParse(frame).data;
      if (status?.runtime.agent_id === start.agent_id) return status.device_status.memory_directory;
    }
    throw down("Letta did not send its status.");
  } finally {
    clearTimeout(timer);
    late.abort();
  }
}

/**
 * The server makes an agent's reflection setting the default of a whole scope too, and the narrowest scope is the
 * conversation's folder. So the conversation is first moved to a folder that only Mazda uses. `options` are those that
 * its runtime was started with.
 */
export async function stopReflection(socket: Socket, runtime: Runtime, options: object = {}): Promise<void> {
  const { trigger, step_count } = (await socket.ask("get_reflection_settings", { runtime }, Reflection))
    .reflection_settings;
  if (trigger === "off") return;
  const start = { ...options, ...runtime };
  const cwd = `${await memoryFolderOf(socket, start)}-mazda`;
  // No command makes a folder, and the server takes its own in place of one that is not there.
  await socket.tell("write_file", { path: `${cwd}/README.txt`, content: ABOUT });
  await socket.tell("runtime_start", { ...start, cwd });
  const settings = { trigger: "off", step_count };
  await socket.tell("set_reflection_settings", { runtime, settings, scope: "local_project" });
}

const withoutSlash = (url = ""): string => url.trim().replace(/\/$/, "");

/** The server has room for one such provider. Mazda fills that place only while it is empty. */
export async function offerProvider(socket: Socket, fields: Provider): Promise<void> {
  const { providers } = await socket.ask("list_connect_providers", { target: "local" }, Providers);
  const held = providers.find(({ id }) => id === PROVIDER)?.connected;
  if (!held?.is_connected) return socket.tell("connect_provider", { target: "local", provider_id: PROVIDER, fields });
  if (withoutSlash(held.base_url) === withoutSlash(fields.baseUrl)) return;
  throw misconfigured(
    `Letta's ${PROVIDER} provider is another service than MAZDA_MODEL_URL, and Mazda does not replace it. ` +
      "Set MAZDA_LETTA_MODEL on the executor to a model that Letta has, or disconnect that provider in Letta.",
  );
}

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
