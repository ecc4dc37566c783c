import { dirname } from "node:path";

type Reflection = { trigger: string; step_count: number };

const SERVERS_FOLDER = "/work";

/** The stand-in App Server's settings. As on the real one, an agent's reflection also becomes its folder's default. */
export function sharedSettings() {
  const folders = new Map<string, { fallback?: Reflection; agents: Record<string, Reflection> }>([
    [SERVERS_FOLDER, { agents: {} }],
  ]);
  const moved = new Map<string, string>();
  const keyOf = ({ agent_id, conversation_id }) => `${agent_id} ${conversation_id}`;
  const folderOf = (runtime) => folders.get(moved.get(keyOf(runtime))) ?? folders.get(SERVERS_FOLDER);
  const provider: { base_url?: string; key?: string } = {};

  function reflection(runtime): Reflection {
    const { agents, fallback } = folderOf(runtime);
    return agents[runtime.agent_id] ?? fallback ?? { trigger: "step-count", step_count: 25 };
  }

  const commands = {
    get_reflection_settings: ({ runtime }) => ({ reflection_settings: reflection(runtime) }),
    set_reflection_settings({ runtime, settings }) {
      Object.assign(folderOf(runtime), { fallback: settings }).agents[runtime.agent_id] = settings;
      return { reflection_settings: settings };
    },
    write_file({ path }) {
      if (!folders.has(dirname(path))) folders.set(dirname(path), { agents: {} });
      return {};
    },
    list_connect_providers: () => ({
      providers: [
        { id: "openai-compatible", connected: { is_connected: "base_url" in provider, base_url: provider.base_url } },
      ],
    }),
    connect_provider({ fields }) {
      Object.assign(provider, { base_url: fields.baseUrl, key: fields.apiKey });
      return {};
    },
  };
  return { commands, provider, reflection, move: (runtime, cwd: string) => moved.set(keyOf(runtime), cwd) };
}
