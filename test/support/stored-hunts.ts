import { drizzle } from "drizzle-orm/d1";
import { Escalation } from "../../src/shared/agents/suzuki/contracts/escalation.ts";
import { Hunt, LOOP_STAGES, REFACTOR_ROLES, REPAIR_STAGES } from "../../src/shared/agents/suzuki/contracts/hunt.ts";
import { d1Escalations } from "../../src/shared/agents/suzuki/store.ts";
import type { Json, Server } from "./server.ts";

const AT = "2026-03-14T09:30:00.000Z";
const usage = { input_tokens: 4_200, output_tokens: 310, cost_microdollars: 28_750 };
const commit = "c0ffee".padEnd(40, "1");
const run = (command: string, exit_code: number, output: string) => ({
  command,
  commit,
  exit_code,
  stopped: null,
  output,
  duration_ms: 840,
  confined: true,
});

/** A hunt that has passed `passed` stages and is in the next, with `text` wherever a model or a command has a say. */
export function huntAfter(passed: number, text: string): Omit<Hunt, "id"> {
  const names = [...REPAIR_STAGES, ...LOOP_STAGES];
  const failing = run("pytest tests/test_import.py", 1, `KeyError: 'memo'\n${text}`);
  const step = (name: string, made: Json) => ({ name, holds: true, detail: text, run: made });
  const result = {
    called_stages: names,
    reproduction_achieved: true,
    patch_produced: true,
    fix_verified: true,
    has_failed_stages: false,
    proven: true,
    summary: text,
    proof: [
      step("fails_before", failing),
      step("tests_intact", null),
      step("passes_after", run(failing.command, 0, "1 passed")),
      step("suite_passes", run("pytest", 0, "31 passed")),
      step("document_reprocessed", run("python read.py statement.csv", 0, "")),
    ],
    wrapper_lesson: text,
    branch: { name: "suzuki/memo", commit, fetch_commands: ["git fetch /srv/scratch suzuki/memo:suzuki/memo"] },
    usage,
  };
  return Hunt.omit({ id: true }).parse({
    stages: names.slice(0, passed + 1).map((stage, at) => ({
      schema: "debug-stage-envelope/v1",
      hunt_id: "stored",
      bug_id: "stored",
      stage,
      agent: "suzuki",
      status: at < passed ? "passed" : "running",
      summary: at < passed ? text : "",
      evidence: stage === "reproduce" ? [failing] : [],
      artifacts: {},
      usage,
      started_at: AT,
      finished_at: at < passed ? AT : null,
    })),
    report: {
      what_failed: text,
      outcome: "C",
      solid_principle: text,
      design_pattern: null,
      interfaces: [text],
      split: { second_hop: true, how: text },
      tests: [text],
    },
    refactor: REFACTOR_ROLES.slice(0, passed > 3 ? 6 : 2).map((role) => ({
      role,
      model: "scripted",
      status: "passed",
      summary: text,
      commit,
      usage,
    })),
    diff:
      passed > 3
        ? {
            files: [{ path: "read.py", change: "modified", added: 1, removed: 1, role: "source" }],
            text: `diff --git a/read.py b/read.py\n--- a/read.py\n+++ b/read.py\n@@ -1 +1 @@\n--- old\n+${text}\n`,
            cut: false,
          }
        : null,
    result: passed === names.length ? result : null,
  });
}

/** Puts an escalation in the store with no job behind it, so that it stays in the state that a page is to show. */
export async function storeEscalation(server: Pick<Server, "miniflare">, fields: Json, hunts: Omit<Hunt, "id">[] = []) {
  const store = d1Escalations(drizzle((await server.miniflare.getD1Database("DB")) as Json));
  const escalation = Escalation.parse({
    id: `esc_${fields.bug_id}`,
    run_id: null,
    outcome: "C",
    reason: null,
    repo_path: "/srv/books",
    bug_description: "The importer raises KeyError: 'memo' on a statement with no memo column.",
    metadata: { failing_command: "pytest tests/test_import.py" },
    sightings: 1,
    round: Math.max(hunts.length, 1),
    approved_command: null,
    first_seen_at: AT,
    last_seen_at: AT,
    ...fields,
  });
  const { id } = escalation;
  const putHunt = (hunt: Omit<Hunt, "id">, round = escalation.round) =>
    store.putHunt({ id, round }, { ...hunt, id: `${id}-${round}` });
  await store.sight(escalation);
  for (const [at, hunt] of hunts.entries()) await putHunt(hunt, at + 1);
  return { id, putHunt, progress: (status: Escalation["status"]) => store.progress(escalation, status, null) };
}
