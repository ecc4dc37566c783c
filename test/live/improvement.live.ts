import { expect, test } from "vitest";
import type { Json } from "../support/server.ts";
import { useLiveServer } from "./server.ts";

const server = useLiveServer();
const AGENT = "/v1/agents/capitals";

const CAPITALS = `France:Paris Italy:Rome Spain:Madrid Japan:Tokyo Egypt:Cairo Peru:Lima Kenya:Nairobi Norway:Oslo
  Greece:Athens Cuba:Havana Poland:Warsaw Austria:Vienna Ireland:Dublin Portugal:Lisbon Sweden:Stockholm Canada:Ottawa
  Germany:Berlin Finland:Helsinki Hungary:Budapest Thailand:Bangkok Chile:Santiago Ghana:Accra Denmark:Copenhagen
  Belgium:Brussels`;
const cases = CAPITALS.split(/\s+/).map((pair) => {
  const [country, expected] = pair.split(":");
  return { id: country, input: `What is the capital of ${country}?`, expected };
});

const BY_HAND = {
  reason: "It answers in a sentence, and only the name is wanted.",
  commands: [
    {
      type: "prompt_patch",
      target: "prompt_template",
      append: "Answer with one word: the city's name, and no full stop.",
    },
  ],
};

const signs = ({ wins, losses, ties }: Json) => `${wins} wins, ${losses} losses, ${ties} ties`;

function report({ id, created_by, reason, commands, status, status_reason, experiment, gates }: Json) {
  console.log(`\n${id} by ${created_by}: ${reason}\n  ${JSON.stringify(commands)}`);
  console.log(`  Train: ${signs(experiment.train)}. Holdout: ${signs(experiment)}.\n  ${status}: ${status_reason}`);
  for (const gate of gates) console.log(`  ${gate.name} ${gate.passed ? "passed" : "blocked"}: ${gate.reason}`);
}

async function ask(when: string) {
  const { output } = await server.ok("POST", `${AGENT}/runs`, { input: "What is the capital of Russia?" });
  console.log(`${when}, a new question gets ${JSON.stringify(output)}.`);
}

test("a whole improvement ends with every proposal decided by its gates", async () => {
  const wrapper = { system_message: "You answer questions about geography." };
  await server.ok("POST", "/v1/agents", { name: "capitals", profile: { llm: "model", evaluation: "exact" }, wrapper });
  await server.ok("PATCH", AGENT, { settings: { concurrency: 1 } });
  await server.ok("POST", `${AGENT}/cases`, { cases });
  const first = await server.get(`${AGENT}/wrapper`);
  await ask("At first");

  await server.ok("POST", `${AGENT}/improve`);
  await server.idle();
  const { last_study, cases: sizes } = await server.get(AGENT);
  console.log(`${sizes.train} train and ${sizes.holdout} holdout cases. The study: ${last_study?.outcome}`);
  expect(last_study.outcome).toMatch(/among \d+ train cases/);

  const { id } = await server.ok("POST", `${AGENT}/proposals`, BY_HAND);
  await server.idle();
  const { items: proposals } = await server.get(`${AGENT}/proposals`);
  for (const proposal of proposals.toReversed()) report(proposal);

  expect(proposals.find((proposal: Json) => proposal.id === id).experiment.progress.cases_run).toBeGreaterThan(0);
  for (const { status, gates } of proposals) {
    expect(["rejected", "inconclusive", "awaiting_approval"]).toContain(status);
    expect(gates).toHaveLength(4);
    expect(gates.every((gate: Json) => gate.passed)).toBe(status === "awaiting_approval");
  }
  expect(await server.get(`${AGENT}/wrapper`)).toEqual(first);

  const proven = proposals.find(({ status }: Json) => status === "awaiting_approval");
  if (!proven) return;
  await server.ok("POST", `/v1/proposals/${proven.id}/approve`, {});
  expect((await server.get(`${AGENT}/wrapper`)).revision_id).not.toBe(first.revision_id);
  await ask("Once it is approved");
});
