import { z } from "zod";
import { operation, READERS } from "../core/operation.ts";
import { AgentName } from "../loop/contracts/agents.ts";
import { FleetHealth, Placed, SetupRequest } from "./contracts/fleet.ts";

export const setUpFleet = operation({
  route: "POST /v1/fleet/setup",
  summary: "Make or adopt the fleet's agents in Letta, and send receipts and hunts to them; safe to repeat",
  description:
    "An agent of ours that has vanished is replaced, and two installs can share one Letta. It is 409 if a " +
    "registered agent has a minion's name. An adopted agent's system message, `system/` files and tool " +
    "descriptions become the active revision, without any earlier notes. It is never deleted, and not written to " +
    "until a proposal for it is approved. Over Letta's REST API, notes go in the system message, and an agent " +
    "with sleep-time on, or of a type other than `letta_v1_agent`, is never messaged. An `openai-compatible` " +
    "provider that the App Server has is never replaced, so change a model's address or key in Letta too.\n\n" +
    "The team of `mazda` is `router`, `parser`, `vendor-identity`, `receipt-linker` and `categorization`. That of " +
    "`suzuki` is `suzuki-router`, `suzuki-reproducer`, `suzuki-static-analysis`, `suzuki-patch`, " +
    "`suzuki-test-runner` and `suzuki-regression`.",
  roles: [],
  input: SetupRequest,
  output: z.object({ agents: z.array(Placed) }),
  replies: { 200: "What became of each agent" },
});

export const getFleet = operation({
  route: "GET /v1/fleet",
  summary: "The fleet's health as last recorded",
  description:
    "An agent in `drift` was changed in Letta, and one with `amnesia` has no memory in its prompt: their runs use " +
    "a throw-away copy until a push. Runs wait while it is `missing`, `unchecked` or `push_failed`. The check " +
    "runs every 10 minutes, and repairs nothing. Experiments use throw-away agents too, which are deleted after " +
    "an idle hour.",
  roles: READERS,
  output: FleetHealth,
  replies: { 200: "The fleet's health, whether it is ready or not" },
});

export const checkFleet = operation({
  route: "POST /v1/fleet/check",
  summary: "Rebuild each agent's prompt in Letta, compare it with its active revision, and probe the executor",
  roles: [],
  input: SetupRequest.pick({ team: true }),
  output: FleetHealth,
  replies: { 200: "The fleet's health, whether it is ready or not" },
});

export const pushFleet = operation({
  route: "POST /v1/fleet/push",
  summary: "Write the active revision to Letta again, for one agent or for all",
  description:
    "Each approval and rollback does this too, and tries again until it succeeds. What it replaces is first " +
    "audited as `fleet.overwritten`.",
  roles: [],
  input: z.strictObject({ agent: AgentName.optional() }),
  output: FleetHealth,
  replies: { 200: "The fleet's health, whether it is ready or not" },
});
