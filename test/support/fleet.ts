import { setTimeout as sleep } from "node:timers/promises";
import { concluded } from "./experiments.ts";
import type { Json, Server } from "./server.ts";

export const TEAM = ["mazda", "router", "parser", "vendor-identity", "receipt-linker", "categorization"];

/** What an operator does with a fleet, through the API. */
export function fleetClient(server: Server) {
  const named = (agents: Json[], name: string) => agents.find((agent) => agent.name === name);

  /** Files a note and approves it without proof, as an agent with no cases allows. */
  async function approveNote(agent: string, text: string) {
    const filed = { reason: "A test.", commands: [{ type: "memory_note", text }] };
    const { id } = await server.ok("POST", `/v1/agents/${agent}/proposals`, filed);
    await concluded(server, id);
    await server.ok("POST", `/v1/proposals/${id}/approve`, { unproven_reason: "A test." });
  }

  const health = async (name: string) => named((await server.get("/v1/fleet")).agents, name);

  async function reaches(name: string, status: string) {
    for (let polls = 0; polls < 400; polls++) {
      const agent = await health(name);
      if (agent.status === status) return agent;
      await sleep(50);
    }
    throw new Error(`${name} never became ${status}: ${JSON.stringify(await health(name))}`);
  }

  return {
    named,
    approveNote,
    health,
    reaches,
    setUp: async (body = {}): Promise<Json[]> =>
      (await server.ok("POST", "/v1/fleet/setup", { team: "mazda", ...body })).agents,
    check: () => server.ok("POST", "/v1/fleet/check"),
    rollBack: (agent: string, revision_id: string) =>
      server.ok("POST", `/v1/agents/${agent}/rollback`, { revision_id }),
  };
}
