import { randomUUID } from "node:crypto";
import type { MemoryFile, ToolDescription } from "../../src/shared/loop/contracts/wrapper.ts";

const MEMORY_TAG = "git-memory-enabled";
const FRONTMATTER = /^---\n(.*?)\n---(?:\n(.*))?$/s;

export interface StandInAgent {
  id: string;
  name: string;
  system: string;
  tags: string[];
  model: string;
  tools: ToolDescription[];
  /** What is committed: by path, such as `system/persona.md`, with its frontmatter. */
  files: Map<string, string>;
  /** What a rejected write left in the working copy. */
  uncommitted: Map<string, string>;
}

export const fileContent = ({ description, text }: Omit<MemoryFile, "name">) =>
  `---\ndescription: ${description}\n---\n${text}\n`;

export const newAgent = ({ name, system = "", tags = [], model = "local/default", tools = [] }): StandInAgent => ({
  id: `agent-local-${randomUUID()}`,
  name,
  system,
  tags: [...new Set([...tags, MEMORY_TAG])],
  model,
  tools,
  files: new Map(),
  uncommitted: new Map(),
});

function partsOf(content: string) {
  const [, frontmatter = "", body = content] = FRONTMATTER.exec(content) ?? [];
  return { frontmatter, description: /^description:(.*)$/m.exec(frontmatter)?.[1].trim() ?? null, body: body.trim() };
}

function faultOf(path: string, content: string, before = "") {
  const { frontmatter, description } = partsOf(content);
  if (/\s/.test(path)) return "Memory validation could not read Git contents.";
  if (/^read_only: true$/m.test(partsOf(before).frontmatter)) return "file is read_only and cannot be modified";
  if (!description) return "missing required field 'description'";
  return /^(?!description:|read_only:|limit:)\S/m.test(frontmatter) ? "unknown frontmatter key" : null;
}

export function compile({ id, system, files }: StandInAgent) {
  const projections = [...files]
    .filter(([path]) => path.startsWith("system/"))
    .sort()
    .map(([path, content]) => {
      const { description, body } = partsOf(content);
      const about = path === "system/persona.md" ? "" : `<description>${description}</description>\n`;
      return `<projection>$MEMORY_DIR/${path}</projection>\n${about}${body}`;
    });
  const reminder = files.size ? ["Reminder: <projection> contains the local path of the memory file projection."] : [];
  const metadata = `<memory_metadata>\n- AGENT_ID: ${id}\n</memory_metadata>`;
  // As in the server, where a dollar sign in memory can begin a replacement pattern.
  const memory = [...reminder, ...projections, metadata].join("\n\n");
  return `${system.trimEnd()}\n\n{CORE_MEMORY}`.replaceAll("{CORE_MEMORY}", memory);
}

/** The App Server's commands on agents and their memory. Each gives its reply's fields, or those of several replies. */
export function agentCommands(agents: Map<string, StandInAgent>) {
  const deleted = new Map<string, StandInAgent>();
  function agent(id: string) {
    if (!agents.has(id)) throw new Error(`Agent ${id} not found`);
    return agents.get(id);
  }
  const memory = (id: string) => deleted.get(id) ?? agent(id);
  const state = ({ id, name, system, tags, model, tools }: StandInAgent) => ({ id, name, system, tags, model, tools });

  return {
    agent_create({ body }) {
      const made = newAgent(body);
      agents.set(made.id, made);
      return { agent: state(made) };
    },
    agent_retrieve: ({ agent_id }) => ({ agent: state(agent(agent_id)) }),
    agent_update: ({ agent_id, body }) => ({ agent: state(Object.assign(agent(agent_id), body)) }),
    agent_list: ({ query: { tags = [], limit = 20 } = {} }) => ({
      agents: [...agents.values()]
        .filter((each) => tags.every((tag) => each.tags.includes(tag)))
        .slice(0, limit)
        .map(state),
    }),
    agent_delete({ agent_id }) {
      deleted.set(agent_id, agent(agent_id));
      agents.delete(agent_id);
      return {};
    },
    list_memory({ agent_id }) {
      const { files, uncommitted } = memory(agent_id);
      const all = [...new Map([...files, ...uncommitted])].sort().map(([relative_path, content]) => {
        const { description, body } = partsOf(content);
        return { relative_path, description, content: body };
      });
      const length = Math.max(1, Math.ceil(all.length / 5));
      return Array.from({ length }, (_, at) => ({ entries: all.slice(at * 5, at * 5 + 5), done: at === length - 1 }));
    },
    memory_file_at_ref({ agent_id, file_path }) {
      const content = memory(agent_id).files.get(file_path);
      if (content === undefined) throw new Error(`fatal: path '${file_path}' exists on disk, but not in 'HEAD'`);
      return { content };
    },
    write_memory_file({ agent_id, path, content }) {
      const { files, uncommitted } = memory(agent_id);
      uncommitted.delete(path);
      if (files.get(path) === content) return { committed: false };
      const fault = faultOf(path, content, files.get(path));
      (fault ? uncommitted : files).set(path, content);
      if (fault) throw new Error(`Frontmatter validation failed: ${path}: ${fault}`);
      return { committed: true };
    },
    delete_memory_file({ agent_id, path }) {
      const { files, uncommitted } = memory(agent_id);
      if (uncommitted.delete(path) && !files.has(path)) throw new Error(`pathspec '${path}' did not match any files`);
      return { committed: files.delete(path) };
    },
    conversation_recompile: ({ body }) => ({ result: compile(agent(body.agent_id)) }),
  };
}
