import { afterAll, expect, test } from "vitest";
import { sha256 } from "../../../src/shared/core/digest.ts";
import { concluded, failedGates, newAgent, obedient } from "../../support/experiments.ts";
import { startModel } from "../../support/model.ts";
import { useServer } from "../../support/server.ts";

const model = await startModel(obedient);
const server = useServer({ variables: { ...model.variables, MAZDA_EXECUTOR_URL: "" } });
afterAll(() => model.close());

test("an edit that gains one field on most cases and loses all ten on the rest is rejected", async () => {
  const fields = (right: number) => Object.fromEntries([..."abcdefghij"].map((key, at) => [key, at < right ? 1 : 0]));
  model.script = ({ system, user }) =>
    JSON.stringify(fields(system.includes("Mend") ? (user.includes("rare") ? 0 : 10) : 9));
  const agent = await newAgent(server, {}, { evaluation: "json_fields" });
  const labels = { expected: fields(10) };
  await agent.add(["train", "usual", 3, labels], ["holdout", "usual", 30, labels], ["holdout", "rare", 10, labels]);
  const proposal = await concluded(server, await agent.file("Mend usual."));
  expect(proposal.status).toBe("rejected");
  expect(proposal.gates.at(-1)).toMatchObject({
    name: "usefulness",
    passed: false,
    reason: expect.stringContaining("mean score goes from 90%"),
  });
});

test("a note that copies a case is never run, and one that only shares its label is", async () => {
  model.script = obedient;
  const agent = await newAgent(server);
  const input = "I am Ada Lindqvist, ada@example.org. The lamp that you sent last week flickers all night long.";
  await agent.add(["train", "hard", 2], ["holdout", "hard", 7], ["holdout", "own", 1, { input }]);
  const copy = await concluded(
    server,
    await agent.file("Mend hard. Ada Lindqvist says the lamp that you sent last week flickers."),
  );
  expect([copy.status, failedGates(copy)[0], agent.own(model.calls)]).toEqual(["rejected", "safety", []]);
  const rule = await concluded(server, await agent.file("Mend hard. For a lamp that flickers, say right."));
  expect(rule.status).toBe("awaiting_approval");
});

test("evidence from release 0.1.0, which scored refusals, is neither approved nor shared", async () => {
  model.script = obedient;
  const agent = await newAgent(server);
  await agent.add(["train", "hard", 2], ["holdout", "hard", 7]);
  const { id, experiment } = await concluded(server, await agent.file("Mend hard."));
  const choices = Object.entries((await server.get(agent.path)).profile).sort(([a], [b]) => a.localeCompare(b));
  // Shared runs are named for the method too.
  const oldMethod = await sha256(JSON.stringify([choices, "scripted"]));
  expect(experiment.method).not.toBe(oldMethod);
  const db = await server.miniflare.getD1Database("DB");
  const age = "update experiments set summary = json_set(summary, '$.method', ?) where proposal_id = ?";
  await db.prepare(age).bind(oldMethod, id).run();
  expect((await server.call("POST", `/v1/proposals/${id}/approve`)).status).toBe(409);
});

test("an edit whose losses the judge cannot grade is not proven", async () => {
  model.script = (asked) => {
    if (!asked.system.includes("You grade")) {
      return asked.system.includes("Mend") && asked.user.includes("easy") ? "garbled" : obedient(asked);
    }
    const { answer } = JSON.parse(asked.user);
    return answer === "garbled" ? "What?" : JSON.stringify({ verdict: answer === "right" ? "pass" : "fail" });
  };
  const agent = await newAgent(server, {}, { evaluation: "model_judge", rubric: "It is right." });
  await agent.add(["train", "hard", 2], ["holdout", "hard", 7], ["holdout", "easy", 10]);
  const proposal = await concluded(server, await agent.file("Mend hard."));
  expect([proposal.status, proposal.experiment.wins]).toEqual(["inconclusive", 7]);
  expect(proposal.gates.at(-1).reason).toContain("could not grade");
});

test("a decline too slow to show between two nights is reported, once", async () => {
  const agent = await newAgent(server);
  const ids = await agent.add(["train", "easy", 10]);
  const outcomes = [];
  for (const lost of [0, 3, 6, 9, 9]) {
    const failing = ids.slice(0, lost).map((id) => id.replace("case-", "easy item "));
    model.script = ({ user }) => (failing.includes(user) ? "wrong" : "right");
    await server.ok("POST", `${agent.path}/regressions`);
    await server.idle();
    outcomes.push((await server.get(`${agent.path}/regressions`)).items[0].outcome);
  }
  expect(outcomes).toEqual(["first", "steady", "steady", "worse", "steady"]);
});
