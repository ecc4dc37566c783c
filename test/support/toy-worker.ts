// An application that is only core, work and the loop, with one agent that writes words in the case that its rules name.
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { r2Files } from "../../src/shared/core/platform/r2.ts";
import { isRefusal, messageOf } from "../../src/shared/core/refusal.ts";
import type { AgentPackage } from "../../src/shared/loop/contracts/agent-package.ts";
import { Wrapper } from "../../src/shared/loop/contracts/wrapper.ts";
import { judgeExact } from "../../src/shared/loop/evaluators/exact.ts";
import { handlers } from "../../src/shared/loop/handlers.ts";
import { createRuntime } from "../../src/shared/loop/runtime.ts";
import { schedule } from "../../src/shared/loop/schedule.ts";
import { loopStores } from "../../src/shared/loop/store/index.ts";
import { d1Audit } from "../../src/shared/work/store/audit.ts";
import { d1Jobs } from "../../src/shared/work/store/jobs.ts";
import { d1Notices } from "../../src/shared/work/store/notices.ts";

const CASES = { upper: (word) => word.toUpperCase(), reversed: (word) => [...word].reverse().join("") };

const crier: AgentPackage = {
  name: "crier",
  profile: { llm: "rules", evaluation: "exact" },
  firstWrapper: Wrapper.parse({ system_message: "Repeat the word." }),
  tools: [],
  describe: String,
  rules: {
    answer: (input, { wrapper }) =>
      wrapper.context_strategy.rules.reduce((word, rule) => CASES[rule.value](word), input),
    propose: ({ runs }) =>
      Object.keys(CASES)
        .filter((value) => runs.every((run) => CASES[value](run.trace.output) === run.case.expected))
        .map((value) => ({
          reason: `The labels are ${value}.`,
          commands: [{ type: "context_rule_patch", op: "add", rule: { kind: "spelling", value } }],
        })),
  },
};

const [no, none] = [sql`0`, sql`null`];
const NO_INTAKE = {
  of: () => ({ known: no, byWrapper: no, posted: no, corrected: no, name: none, entity: none }),
  latestRun: () => none,
  excused: null,
};

function compose(env) {
  const clock = { now: () => new Date(), newId: (prefix) => `${prefix}_${crypto.randomUUID()}` };
  const db = drizzle(env.DB);
  const work = {
    ...clock,
    jobs: d1Jobs(db, env.JOBS, clock, {}),
    notices: d1Notices(db, env.NOTICES, clock),
    audit: d1Audit(db),
    files: r2Files(env.FILES),
  };
  const deps = {
    ...work,
    ...loopStores(db, work, NO_INTAKE),
    agent: (name) => env.AGENT.getByName(name),
    models: { nameFor: () => null, variablesFor: () => "nothing" },
    judge: { judge: async (_, answers) => answers.map((answer) => judgeExact(answer, null)) },
    choices: { llm: {}, evaluation: {} },
    packageOf: (name) => (name === crier.name ? crier : undefined),
    agentNames: async () => [crier.name],
    runtimeOf: (name) => createRuntime(deps, name),
    onActivated: async () => {},
  };
  return deps;
}

export default {
  async fetch(request, env) {
    const deps = compose(env);
    const { route, params, input } = await request.json();
    const handler = handlers.find(({ operation }) => operation.route === route);
    if (!handler) return Response.json(await deps.jobs.pending());
    const { operation, run } = handler;
    try {
      const query = operation.query?.parse({});
      const reply = await run(deps, { params, query, input: operation.input?.parse(input), actor: "tester" });
      return reply instanceof Response ? reply : Response.json(reply);
    } catch (error) {
      return Response.json({ detail: messageOf(error) }, { status: isRefusal(error) ? error.status : 500 });
    }
  },

  async queue({ messages }, env) {
    const deps = compose(env);
    for (const { body } of messages) {
      const job = await deps.jobs.claim(body);
      // Nobody here reviews runs, so that job has no handler.
      const handler = schedule.jobs.find(({ kind }) => kind === job?.kind);
      if (job) await deps.jobs.settle(job, handler ? await handler.run(deps, job.payload, job.attempts) : "done");
    }
  },
};
