import { drizzle } from "drizzle-orm/d1";
import { d1Audit } from "./adapters/d1/audit.ts";
import { d1Cases } from "./adapters/d1/cases.ts";
import { d1Checkpoints } from "./adapters/d1/checkpoints.ts";
import { d1Documents } from "./adapters/d1/documents.ts";
import { d1Entities } from "./adapters/d1/entities.ts";
import { d1Jobs } from "./adapters/d1/jobs.ts";
import { d1Proposals } from "./adapters/d1/proposals.ts";
import { d1Traces } from "./adapters/d1/traces.ts";
import { createExecutor } from "./adapters/executor.ts";
import { extractText } from "./adapters/extract/index.ts";
import { pdfPages } from "./adapters/pages.ts";
import { r2Files } from "./adapters/r2.ts";
import { createReporting } from "./adapters/reports/index.ts";
import { financeEvaluation } from "./agents/mazda/evaluation.ts";
import { mazdaPackage } from "./agents/mazda/package.ts";
import type { AgentPackage, Evaluation } from "./contracts/agent-package.ts";
import type { AgentState } from "./contracts/agent-state.ts";
import type { Books } from "./contracts/books.ts";
import { Refusal } from "./contracts/refusal.ts";
import type { Runtime } from "./contracts/runtime.ts";
import type { Clock, Evidence, Judge, Services } from "./contracts/services.ts";
import { createContext } from "./loop/context.ts";
import { createDispatcher } from "./loop/dispatcher.ts";
import { createImprovement } from "./loop/improvement.ts";
import { createPersistence } from "./loop/persistence.ts";
import { createPrompt } from "./loop/prompt.ts";
import { createRulesLlm } from "./loop/rules-llm.ts";
import { createWorkflow } from "./loop/workflow.ts";

export interface EvidenceEnv {
  DB: D1Database;
  INTAKE: Queue<string>;
  SCANS: Queue<string>;
  JOBS: Queue<string>;
}

export interface BooksEnv {
  BOOKS: { getByName(entity: string): Books };
}

export interface Env extends EvidenceEnv, BooksEnv {
  AGENT: { getByName(agent: string): AgentState };
  FILES: R2Bucket;
  JUDGE: Judge;
  MAZDA_TOKEN?: string;
  MAZDA_WEBHOOK_SECRET?: string;
  MAZDA_EXECUTOR_URL?: string;
  MAZDA_EXECUTOR_TOKEN?: string;
}

export const clock: Clock = {
  now: () => new Date(),
  newId: (prefix) => `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(-16)}`,
};

export function createEvidence(env: EvidenceEnv): Evidence {
  const db = drizzle(env.DB);
  return {
    ...clock,
    documents: d1Documents(db, { intake: env.INTAKE, scans: env.SCANS }, clock),
    entities: d1Entities(db),
    traces: d1Traces(db),
    cases: d1Cases(db),
    proposals: d1Proposals(db),
    checkpoints: d1Checkpoints(db),
    jobs: d1Jobs(db, env.JOBS, clock),
    audit: d1Audit(db),
  };
}

export const createServices = (env: Env): Services => ({
  ...createEvidence(env),
  files: r2Files(env.FILES),
  pages: pdfPages,
  judge: env.JUDGE,
  agent: (name) => env.AGENT.getByName(name),
  books: (entity) => env.BOOKS.getByName(entity),
  extractText,
  executor: env.MAZDA_EXECUTOR_URL
    ? createExecutor({ url: env.MAZDA_EXECUTOR_URL, token: env.MAZDA_EXECUTOR_TOKEN ?? "" })
    : null,
});

const packages = new Map<string, (services: Services) => AgentPackage>([["mazda", mazdaPackage]]);
const llms = { rules: createRulesLlm };
const evaluations = new Map<string, (judge: Judge) => Evaluation>([["finance", financeEvaluation]]);

export const agentNames = (): string[] => [...packages.keys()];

/** Turns an agent's profile into its runtime. It reads nothing, so a request or a batch can make its own. */
export async function createRuntime(services: Services, name: string): Promise<Runtime> {
  const agent = packages.get(name)?.(services);
  if (!agent) throw new Refusal(404, `There is no agent called ${name}. The agents are: ${agentNames().join(", ")}.`);
  const evaluation = evaluations.get(agent.profile.evaluation);
  if (!evaluation) throw new Error(`No evaluation is called ${agent.profile.evaluation}.`);
  const families = {
    package: agent,
    clock: services,
    persistence: createPersistence(services, agent),
    llm: llms[agent.profile.llm](agent),
    prompt: createPrompt(agent),
    tool: createDispatcher(agent.tools),
    context: createContext(),
    workflow: createWorkflow(services.checkpoints),
    evaluation: evaluation(services.judge),
  };
  return { ...families, improvement: createImprovement(families), reporting: createReporting(agent) };
}
