import { z } from "zod";
import { IdParam, operation } from "../../core/operation.ts";
import { LeasedTask, TaskRequest, TaskResult } from "./contracts/relay.ts";

export const leaseTask = operation({
  route: "POST /v1/agents/{agent}/tasks/lease",
  summary: "Take a task for an agent that runs in your own process",
  description:
    "With no task, it answers null as soon as there is one, or after `wait_seconds`. Ask again at once.\n\n" +
    "A task has its case's `expected`, holdout cases included: keep it out of prompts and memory. A new `version` " +
    "takes over from the old, which gets 409, and open proposals are tested again. While no process asks for " +
    "tasks, the work waits and a notice says so.",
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
  description:
    "A task may take 10 minutes, and its result 300,000 characters. After an error or a lapsed lease the case is " +
    "tried again, and set aside if it keeps failing while others run. If every case fails, the work waits until " +
    "the process restarts, or for ten minutes at a time.",
  roles: ["agent"],
  input: TaskResult,
  output: IdParam,
  replies: { 200: "Taken; 409 once the lease is over" },
  replyNotKept: true,
});
