import { afterAll, expect, test } from "vitest";
import { LOOP_STAGES, REPAIR_STAGES } from "../../../../src/shared/agents/suzuki/contracts/hunt.ts";
import { identityOf } from "../../../../src/shared/agents/suzuki/hunt/loop-stages.ts";
import { splitOf } from "../../../../src/shared/loop/cases.ts";
import { NIGHTLY } from "../../../../src/shared/work/contracts/upkeep.ts";
import { concluded, failedGates, until } from "../../../support/experiments.ts";
import { bugOf, escalate, huntScript, type Play, partOf } from "../../../support/hunts.ts";
import { startModel } from "../../../support/model.ts";
import { BUG, makeRepository } from "../../../support/repositories.ts";
import { type Json, useServer } from "../../../support/server.ts";

const USEFUL = "Find a column by its heading or from the end of the row, never by a fixed position.";
const USELESS = "Prefer short functions with descriptive names.";
const SUZUKI = "/v1/agents/suzuki";

const plays: Record<string, Play> = {};
const model = await startModel(huntScript(plays));
// Six hunts keep a clone for their branch. If replays kept theirs, the executor would soon refuse them.
const books = makeRepository({}, { bubblewrap: "never", max_clones: 9 });
const prices = { MAZDA_MODEL_PRICES: JSON.stringify({ scripted: { input: 1, cached_input: 0, output: 2 } }) };
const server = useServer({ variables: { ...model.variables, ...books.variables, ...prices } });
afterAll(() => {
  model.close();
  books.close();
});

let made = 0;
async function bugIn(split: string, play: Play): Promise<string> {
  const bug = `bug-${++made}`;
  if ((await splitOf(await identityOf(bug))) !== split) return bugIn(split, play);
  plays[bug] = play;
  return bug;
}

const teaching = (wrapper_lesson: string): Play => ({ regression: { answer: { summary: "Fine.", wrapper_lesson } } });
/** Without the lesson the patch specialist changes nothing, and says that it has fixed it. */
const HARD: Play = { patch: ({ system }) => (system.includes(USEFUL) ? {} : { calls: [] }) };

async function hunted(bug: string, more = {}) {
  const id = await escalate(server, books.path, bug, more);
  await server.idle();
  return server.get(`/v1/escalations/${id}`);
}

async function importHard(split: string, count: number) {
  const cases = [];
  while (cases.length < count) {
    const bug_id = await bugIn(split, HARD);
    const metadata = { failing_command: BUG.failing_command, document_path: BUG.document_path };
    const input = { bug_id, bug_description: BUG.description, repo_path: books.path, commit: books.head, metadata };
    cases.push({ id: bug_id, identity: await identityOf(bug_id), input, expected: { goal: "proven" } });
  }
  await server.ok("POST", `${SUZUKI}/cases`, { cases });
}

const stage = (hunt: Json, name: string) => hunt.stages.find((each: Json) => each.stage === name);
const proposalOf = (hunt: Json) => stage(hunt, "propose_improvement").artifacts.proposal_id;
const items = async (path: string) => (await server.get(path)).items;
const configure = (settings: object) => server.ok("PATCH", SUZUKI, { settings });

test("before any hunt, a night leaves no notice of hers and calls no model", async () => {
  await server.fire(NIGHTLY.cron);
  await server.idle();
  expect((await items("/v1/notices")).map(({ kind }) => kind)).toEqual(["digest"]);
  expect(model.calls).toEqual([]);
});

test("a run given by hand is no hunt, and an imported case needs its commit", async () => {
  const input = { bug_id: "x", bug_description: "x", repo_path: books.path };
  expect((await server.call("POST", `${SUZUKI}/runs`, { input })).body.detail).toContain("POST /escalate");
  const unpinned = { cases: [{ id: "x", input, expected: { goal: "proven" } }] };
  expect((await server.call("POST", `${SUZUKI}/cases`, unpinned)).body.detail).toContain("commit");
});

test("a failed hunt is one trace and one case by the executor's facts, and gives a notice", async () => {
  const hunt = await hunted(await bugIn("train", HARD));
  expect(hunt.status).toBe("not_proven");
  expect(stage(hunt, "evaluate").artifacts).toMatchObject({
    failure_type: "no_patch",
    score: { right: 1, labelled: 3 },
  });
  const [run, ...others] = await items(`${SUZUKI}/runs`);
  expect([run.usage, others]).toEqual([hunt.result.usage, []]);
  expect(run.usage.cost_microdollars).toBe((await server.get(`${SUZUKI}/spend`)).total_microdollars);
  expect(await items(`${SUZUKI}/cases`)).toMatchObject([{ split: "train", input: { commit: books.head } }]);
  expect((await items("/v1/notices"))[0]).toMatchObject({ title: expect.stringContaining("no proven fix") });
});

test("a holdout's lesson is not proposed, and a proven hunt's notice has the fetch commands", async () => {
  const hunt = await hunted(await bugIn("holdout", teaching(USEFUL)));
  expect(hunt.result.called_stages).toEqual([...REPAIR_STAGES, ...LOOP_STAGES]);
  expect(stage(hunt, "propose_improvement").summary).toContain("holdout");
  expect(await items(`${SUZUKI}/proposals`)).toEqual([]);
  const { run_id } = stage(hunt, "record_trace").artifacts;
  expect(await items("/v1/reviews")).toContainEqual(expect.objectContaining({ run_id, verdict: "PASS" }));
  const [notice] = await items("/v1/notices");
  expect(notice.path).toBe(`/escalations/${hunt.id}`);
  expect(notice.detail).toContain(hunt.result.branch.fetch_commands[0]);
});

test("a useless lesson keeps no result waiting, is replayed from where it stopped, and is not put up for approval", async () => {
  await configure({ experiment_share: 0 });
  const bug = await bugIn("train", teaching(USELESS));
  const hunt = await hunted(bug);
  expect([hunt.status, stage(hunt, "experiment_and_gate").status]).toEqual(["proven", "running"]);

  let stopped = false;
  plays[bug].patch = async ({ system }) => {
    if (system.includes(USELESS) && !stopped) {
      stopped = true;
      await configure({ experiment_share: 0 });
    }
    return {};
  };
  await configure({ experiment_share: 0.5 });
  await until(server, proposalOf(hunt), ({ experiment }) => stopped && experiment.waiting);
  await configure({ experiment_share: 0.5 });
  expect(await concluded(server, proposalOf(hunt))).toMatchObject({
    status: "inconclusive",
    experiment: { train: { wins: 0, losses: 0, ties: 2 } },
  });
  const triaged = model.calls.filter((call) => partOf(call) === "router" && bugOf(call) === bug);
  expect(triaged.map(({ system }) => system.includes(USELESS)).sort()).toEqual([false, false, true]);

  const after = await server.get(`/v1/escalations/${hunt.id}`);
  expect(stage(after, "activate_or_reject").artifacts.proposal_status).toBe("inconclusive");
  expect([after.result, after.sightings]).toEqual([hunt.result, 1]);
  await server.ok("POST", `/v1/proposals/${proposalOf(hunt)}/reject`, { reason: "It does nothing." });
});

test("a lesson that turns failed hunts into proven ones awaits a person, and is used once approved", async () => {
  await configure({ concurrency: 4 });
  await importHard("train", 4);
  await importHard("holdout", 7);
  const hunt = await hunted(await bugIn("train", teaching(USEFUL)));
  const proposal = await concluded(server, proposalOf(hunt));
  expect([proposal.status, proposal.experiment.wins, failedGates(proposal)]).toEqual(["awaiting_approval", 7, []]);
  expect(stage(await server.get(`/v1/escalations/${hunt.id}`), "activate_or_reject").summary).toContain(
    "awaits a person",
  );
  expect((await server.get(SUZUKI)).revision_id).toBe("rev_1");

  await server.ok("POST", `/v1/proposals/${proposal.id}/approve`, {});
  expect((await hunted(await bugIn("holdout", HARD))).status).toBe("proven");
});

test.each([
  ["was rejected", USELESS, "rejected before"],
  ["quotes its case", `Remember this: ${BUG.description}`, "that case alone"],
])("a lesson that %s is not proposed", async (_, lesson, why) => {
  const hunt = await hunted(await bugIn("train", teaching(lesson)));
  expect([proposalOf(hunt), stage(hunt, "propose_improvement").summary]).toEqual([
    undefined,
    expect.stringContaining(why),
  ]);
});

test("a night replays two cases, and its study none", async () => {
  model.calls.length = 0;
  await server.fire(NIGHTLY.cron);
  await server.idle();
  expect(model.calls.filter((call) => partOf(call) === "router")).toHaveLength(2);
  expect(model.calls.filter((call) => !partOf(call))).toEqual([]);
  expect((await server.get(SUZUKI)).last_study.outcome).toContain("No new lesson");
});

test("a hunt that the service refuses, or whose commit is gone, is no failure of hers, live or replayed", async () => {
  const bug = await bugIn("train", { router: () => ({ status: 400 }) });
  const hunt = await hunted(bug);
  expect(stage(hunt, "evaluate").artifacts).toMatchObject({ verdict: "needs_review", failure_type: "refused" });
  const input = { bug_id: "gone", bug_description: "It is gone.", repo_path: books.path, commit: "a".repeat(40) };
  const gone = { id: "gone", input, expected: { goal: "verified" }, identity: await identityOf(bug) };
  await server.ok("POST", `${SUZUKI}/cases`, { cases: [gone] });
  const commands = [{ type: "memory_note", text: "Read the whole traceback first." }];
  const { id } = await server.ok("POST", `${SUZUKI}/proposals`, { reason: "A test.", commands });
  const { experiment } = await concluded(server, id);
  const aside = experiment.set_aside.map(({ subject }: Json) => subject);
  expect(aside.sort()).toEqual([stage(hunt, "record_trace").artifacts.case_id, "gone"]);
});
