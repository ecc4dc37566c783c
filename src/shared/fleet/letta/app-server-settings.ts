// The App Server's settings are shared by all who use it. Mazda needs two of them, and must change them for nobody else.
import { z } from "zod";
import type { Socket } from "./app-server-socket.ts";
import type { Runtime } from "./app-server-turn.ts";
import { down, misconfigured } from "./faults.ts";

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
