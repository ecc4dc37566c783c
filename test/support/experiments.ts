import { splitOf } from "../../src/shared/loop/cases.ts";
import type { Asked, Scripted } from "./model.ts";
import { type Json, pause, type Server } from "./server.ts";

export type Client = Pick<Server, "ok" | "get">;

/** Right on an "easy" case. An edit mends the kinds of case that it says to mend, and breaks those it says to break. */
export function obedient({ system, user }: Asked): Scripted {
  const kind = user.match(/(\w+) item/)?.[1];
  const right = system.includes(`Mend ${kind}.`) || (kind === "easy" && !system.includes("Break easy."));
  return right ? "right" : "wrong";
}

export const isBaseline = ({ system }: Asked) => !/Mend|Break|Idle/.test(system);

let agents = 0;

/** Registers an agent of its own for a test. `made` numbers its cases. */
export async function newAgent(server: Client, settings = {}, profile = {}) {
  const name = `agent-${++agents}`;
  const path = `/v1/agents/${name}`;
  await server.ok("POST", "/v1/agents", {
    name,
    profile: { llm: "model", evaluation: "exact", ...profile },
    wrapper: { system_message: `You are ${name}.` },
    settings,
  });
  let made = 0;

  /** Imports, in one request, `[split, kind, count, more fields]` for each group. Gives the ids. */
  async function add(...groups: [split: string, kind: string, count: number, rest?: object][]) {
    const cases = [];
    for (const [split, kind, count, rest] of groups) {
      for (const end = cases.length + count; cases.length < end; ) {
        const id = `case-${++made}`;
        const labelled = { id, identity: id, input: `${kind} item ${made}`, expected: "right", ...rest };
        if ((await splitOf(id)) === split) cases.push(labelled);
      }
    }
    await server.ok("POST", `${path}/cases`, { cases });
    return cases.map(({ id }) => id);
  }

  async function file(append: string): Promise<string> {
    const commands = [{ type: "prompt_patch", target: "system_message", append }];
    return (await server.ok("POST", `${path}/proposals`, { reason: "A test.", commands })).id;
  }

  const own = (calls: Asked[]) => calls.filter(({ system }) => system.includes(`${name}.`));
  return { name, path, add, file, own };
}

/** The proposal, once it is as `reached` asks. */
export async function until(server: Client, id: string, reached: (proposal: Json) => unknown) {
  for (const began = Date.now(); ; ) {
    const proposal = await server.get(`/v1/proposals/${id}`);
    if (reached(proposal)) return proposal;
    await pause(began);
  }
}

export const concluded = (server: Client, id: string) => until(server, id, ({ status }) => status !== "testing");

export const failedGates = (proposal: Json) =>
  proposal.gates.filter((gate: Json) => !gate.passed).map((gate: Json) => gate.name);
