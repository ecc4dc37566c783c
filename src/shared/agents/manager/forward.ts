import { z } from "zod";
import { sha256 } from "../../core/digest.ts";
import type { Tool } from "../../loop/contracts/agent-package.ts";
import type { ManagerDeps } from "./contracts/deps.ts";
import { managerNames } from "./roles.ts";
import { messageIdOf, Question } from "./task.ts";

export const FORWARD = "forward_to_role";
/** The look-up that names the other roles. Without it the tool is not offered. */
export const OTHER_ROLES = "other_roles";
/** Two roles could otherwise pass one request back and forth until their money ran out. */
const MAX_HOPS = 2;

const Request = z.object({ role: z.string().max(64), request: z.string().min(1).max(10_000) });

export const forwardTool = (services: ManagerDeps, agent: string): Tool => ({
  name: FORWARD,
  class: "EXTERNAL_REVERSIBLE",
  input: Request,
  async run(input, _setting, { subject, input: asked }) {
    const { role, request } = Request.parse(input);
    const others = (await managerNames(services)).filter((name) => name !== agent);
    if (!others.includes(role)) throw new Error(`The other roles are: ${others.join(", ") || "none"}.`);
    const id = messageIdOf(subject);
    const message = id === null ? undefined : (await services.mailboxes.get({ agent, id }))?.message;
    if (!message) return { held: "Not passed on: this run answers no message." };
    const { mode } = await services.agent(agent).controls();
    if (mode !== "live") return { held: "Not passed on: nothing is sent in shadow mode." };
    const hops = message.origin.channel === "role" ? message.origin.hops + 1 : 1;
    if (hops > MAX_HOPS) throw new Error("This request has been passed on too often. Answer it, or say who should.");
    // One for each message and role, however often the run is tried.
    const forwarded = `role-${(await sha256(JSON.stringify([agent, id]))).slice(0, 24)}`;
    const origin = { channel: "role" as const, agent, hops };
    await services.mailboxes.receive({
      agent: role,
      id: forwarded,
      from: agent,
      text: request,
      thread: forwarded,
      entity: Question.parse(asked).entity,
      origin,
    });
    return { passed_to: role, message_id: forwarded };
  },
});
