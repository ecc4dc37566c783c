import { z } from "zod";
import { operation, READERS } from "../core/operation.ts";
import { AgentName } from "../loop/contracts/agents.ts";
import { FleetHealth, Placed, SetupRequest } from "./contracts/fleet.ts";

export const setUpFleet = operation({
  route: "POST /v1/fleet/setup",
  summary: "Make or adopt the fleet's agents in Letta, and put each orchestrator on it; safe to repeat",
  roles: [],
  input: SetupRequest,
  output: z.object({ agents: z.array(Placed) }),
  replies: { 200: "What became of each agent" },
});

export const getFleet = operation({
  route: "GET /v1/fleet",
  summary: "The fleet's health as last recorded",
  roles: READERS,
  output: FleetHealth,
  replies: { 200: "The fleet's health, whether it is ready or not" },
});

export const checkFleet = operation({
  route: "POST /v1/fleet/check",
  summary: "Recompile each agent, compare it with its active revision, and probe the executor",
  roles: [],
  input: SetupRequest.pick({ team: true }),
  output: FleetHealth,
  replies: { 200: "The fleet's health, whether it is ready or not" },
});

export const pushFleet = operation({
  route: "POST /v1/fleet/push",
  summary: "Write the active revision to Letta again, for one agent or for all",
  roles: [],
  input: z.strictObject({ agent: AgentName.optional() }),
  output: FleetHealth,
  replies: { 200: "The fleet's health, whether it is ready or not" },
});
