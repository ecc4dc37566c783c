import type { AgentPackage } from "../contracts/agent-package.ts";
import type { LoopDeps } from "../contracts/deps.ts";
import type { Persistence } from "../contracts/runtime.ts";

export function createPersistence(services: LoopDeps, { name, firstWrapper, learning }: AgentPackage): Persistence {
  const { traces, cases, proposals, files, jobs, notices, reviews } = services;
  const state = services.agent(name);
  return {
    traces,
    cases: learning?.borrows ? cases.borrowing(learning.borrows) : cases,
    proposals,
    files,
    jobs,
    notices,
    reviews,
    state,
    activeRevision: () => state.activeRevision(firstWrapper),
  };
}
