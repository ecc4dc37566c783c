import { z } from "zod";
import { Refusal } from "../../core/refusal.ts";
import type { MemoryFile } from "../../loop/contracts/wrapper.ts";
import { type Letta, LettaHead, type NewLettaAgent } from "../contracts/letta.ts";
import { nullIfGone } from "./faults.ts";
import { asker, type RestAddress } from "./rest-client.ts";
import { restTurn } from "./rest-turn.ts";

/** The older types of agent ignore a client's tools, and run their own. */
const AGENT_TYPE = "letta_v1_agent";
const AGENT_ID = /^agent-[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;
/** The server answers any other name with a 500, which would pass for an outage. */
const AGENT_NAME = /^[\p{L}\p{N}_ '-]+$/u;
/** Such an agent's prompt holds only the blocks under `system/`. */
const GIT_TAG = "git-memory-enabled";
const PAGE = 100;

export interface RestConfig extends RestAddress {
  /** The handle that new agents are given. With none, the server's default. */
  model: string | null;
}

const Description = z
  .string()
  .nullish()
  .transform((text) => (text ?? "").slice(0, 4_000));

const Agent = LettaHead.extend({
  system: z.string(),
  agent_type: z.string(),
  enable_sleeptime: z.boolean().nullish(),
  blocks: z.array(z.object({ label: z.string(), description: Description, value: z.string() })),
  tools: z.array(z.object({ name: z.string(), description: Description })),
  metadata: z.object({ block_order: z.array(z.string()) }).catch({ block_order: [] }),
});
type Agent = z.infer<typeof Agent>;

/** The server keeps no order of blocks, so an agent of ours notes it. Any others follow, by name. */
function filesOf({ blocks, tags, metadata: { block_order } }: Agent): MemoryFile[] {
  const folder = tags.includes(GIT_TAG) ? "system/" : "";
  const places = new Map(block_order.map((name, place) => [name, place]));
  const placeOf = ({ name }: MemoryFile): number => places.get(name) ?? places.size;
  return blocks
    .filter(({ label }) => label.startsWith(folder))
    .map(({ label, description, value }) => ({ name: label.slice(folder.length), description, text: value }))
    .sort((a, b) => placeOf(a) - placeOf(b) || (a.name < b.name ? -1 : 1));
}

const markerOf = ({ tags }: Agent, { name }: MemoryFile): string =>
  tags.includes(GIT_TAG) ? `<projection>$MEMORY_DIR/system/${name}.md</projection>` : `\n<${name}>\n<description>\n`;

/** The server drops them in silence, and what is read back would differ for ever. */
function refuseNul(...texts: string[]): void {
  if (texts.some((text) => text.includes("\0"))) throw new Refusal(422, "Letta cannot hold a NUL character.");
}

function checkNew({ name, system, files }: NewLettaAgent): void {
  if (!AGENT_NAME.test(name)) {
    throw new Refusal(422, `Letta cannot name an agent "${name}". Use letters, digits, spaces and _'- only.`);
  }
  if (new Set(files.map((file) => file.name)).size < files.length) {
    throw new Refusal(422, "Two memory files have the same name.");
  }
  refuseNul(system, ...files.flatMap((file) => [file.name, file.description, file.text]));
}

/** Mazda could stop neither without changing an agent that is not hers. */
function refuseSelfEditing({ name, agent_type, enable_sleeptime }: Agent): void {
  if (agent_type !== AGENT_TYPE) {
    throw new Refusal(409, `${name} is a ${agent_type}, which cannot call Mazda's tools. Use a ${AGENT_TYPE}.`);
  }
  if (enable_sleeptime) {
    throw new Refusal(409, `${name} would rewrite its own memory. Set its enable_sleeptime to false in Letta.`);
  }
}

/** An id of another form, such as the App Server's, is of no agent here, and must not become part of a path. */
function checkId(id: string): void {
  if (!AGENT_ID.test(id)) throw new Refusal(404, "Letta has no such agent.");
}

/** Letta's REST API. It has no route that writes a memory file, so memory is given once, as an agent is made. */
export function restLetta(config: RestConfig): Letta {
  const ask = asker(config);

  async function retrieve(id: string): Promise<Agent> {
    checkId(id);
    return ask(Agent, (client) =>
      client.agents.retrieve(id, { include: ["agent.blocks", "agent.tools", "agent.tags"] }),
    );
  }

  async function remove(id: string): Promise<void> {
    checkId(id);
    await ask(z.unknown(), (client) => client.agents.delete(id));
  }

  return {
    async server() {
      // Not its health route, which takes any token.
      await ask(
        z.array(z.object({ id: z.string() })),
        async (client) => (await client.agents.list({ limit: 1 })).items,
      );
      return { api: "rest", writes_files: false, model: config.model };
    },

    async create(agent) {
      checkNew(agent);
      const { name, tags, system, files } = agent;
      const { id } = await ask(z.object({ id: z.string() }), (client) =>
        client.agents.create({
          name,
          tags,
          system,
          model: config.model,
          agent_type: AGENT_TYPE,
          memory_blocks: files.map(({ name: label, description, text: value }) => ({ label, description, value })),
          metadata: { block_order: files.map((file) => file.name) },
          include_base_tools: false,
          include_base_tool_rules: false,
          enable_sleeptime: false,
          // Or else the server keeps the first of several calls, and drops the rest in silence.
          parallel_tool_calls: true,
        }),
      );
      return id;
    },

    async read(id) {
      const agent = await retrieve(id).catch(nullIfGone);
      return agent && { ...LettaHead.parse(agent), system: agent.system, files: filesOf(agent), tools: agent.tools };
    },

    list: (tag) =>
      ask(z.array(LettaHead), async (client) => {
        const agents: unknown[] = [];
        // Oldest first, so that an agent made meanwhile moves no other to another page.
        const pages = client.agents.list({ tags: [tag], include: ["agent.tags"], order: "asc", limit: PAGE });
        for await (const agent of pages) agents.push(agent);
        return agents;
      }),

    async write(id, { system }) {
      checkId(id);
      refuseNul(system);
      await ask(z.unknown(), (client) => client.agents.update(id, { system }));
    },

    async recompile(id, { dry_run }) {
      const agent = await retrieve(id);
      // A real recompile answers with the prompt that it has just replaced, so the new one comes from a dry run.
      if (!dry_run) await ask(z.string(), (client) => client.agents.recompile(id, { dry_run: false }));
      const prompt = await ask(z.string(), (client) => client.agents.recompile(id, { dry_run: true }));
      return { prompt, projections: filesOf(agent).filter((file) => prompt.includes(markerOf(agent, file))).length };
    },

    remove: async (id) => void (await remove(id).catch(nullIfGone)),

    async converse(message, answer, { signal }) {
      const agent = await retrieve(message.agent_id);
      refuseSelfEditing(agent);
      return restTurn({ ask, message, attached: agent.tools.map(({ name }) => name), answer, signal });
    },
  };
}
