import { z } from "zod";
import { IdParam, operation } from "../../core/operation.ts";
import { LeasedTask, TaskRequest, TaskResult } from "./contracts/relay.ts";

export const leaseTask = operation({
  route: "POST /v1/agents/{agent}/tasks/lease",
  summary: "Take a task for an agent that runs in your own process",
  description: "With no task, it answers null as soon as there is one, or after `wait_seconds`. Ask again at once.",
  roles: ["agent"],
  input: TaskRequest,
  output: z.object({ task: LeasedTask.nullable() }),
  replies: { 200: "A task that is yours for `lease_seconds`, or null" },
  replyNotKept: true,
});

export const renewTask = operation({
  route: "POST /v1/agents/{agent}/tasks/{id}/renew",
  summary: "Keep a task for another `lease_seconds`",
  roles: ["agent"],
  output: IdParam,
  replies: { 200: "Renewed; 409 once the lease is over" },
  replyNotKept: true,
});

export const finishTask = operation({
  route: "POST /v1/agents/{agent}/tasks/{id}/result",
  summary: "Give a task's output, or the error that kept it from having one",
  roles: ["agent"],
  input: TaskResult,
  output: IdParam,
  replies: { 200: "Taken; 409 once the lease is over" },
  replyNotKept: true,
});
