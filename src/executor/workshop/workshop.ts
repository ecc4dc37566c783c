import { setMaxListeners } from "node:events";
import { mkdir, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { Clone, CloneOrder, Tree, Workshop } from "../../shared/agents/suzuki/contracts/workshop.ts";
import { Refusal } from "../../shared/core/refusal.ts";
import { destination } from "../sdk/workspace.ts";
import { act, runTrial } from "./actions.ts";
import {
  type CloneRecord,
  clonesIn,
  isAbandoned,
  makeClone,
  readRecord,
  recover,
  type Scratch,
  tidy,
  writeRecord,
} from "./clone.ts";
import { invocationOf } from "./commands.ts";
import type { Entry, WorkshopSettings } from "./config.ts";
import { found } from "./disk.ts";
import { diffOf, isMerged, publish } from "./history.ts";
import { describe } from "./problems.ts";
import { createRunner } from "./runner.ts";
import { findBubblewrap } from "./sandbox.ts";
import { setUp } from "./setup.ts";
import { createTurns } from "./turns.ts";
import { checkOut, commitEdits, mergeInto, type Worktree, worktreeOf } from "./worktree.ts";

export async function createWorkshop(
  settings: WorkshopSettings,
  data: string,
): Promise<Workshop & { close(): Promise<void> }> {
  const { repositories, bubblewrap, concurrency, max_clones } = settings;
  const real = async (path: string): Promise<string> => (await destination(resolve(path))) ?? resolve(path);
  const shelf = join(await real(data), "workshop");
  const sandbox =
    repositories.length > 0 && bubblewrap !== "never" ? await findBubblewrap() : { bwrap: null, fault: null };
  const host = { folder: shelf, confined: sandbox.bwrap !== null, problems: sandbox.fault ? [sandbox.fault] : [] };
  const theirs = repositories.flatMap(({ path, document_folders }) => [path, ...document_folders]);
  const hidden = [await real(homedir()), await real(data), ...theirs];
  const closing = new AbortController();
  setMaxListeners(concurrency + 1, closing.signal);
  const runner = createRunner({ sandbox, hidden, concurrency, signal: closing.signal });
  const turns = createTurns();
  const recovered = new Set<string>();

  async function entryAt(repo_path: string): Promise<Entry | undefined> {
    const path = isAbsolute(repo_path) ? await realpath(repo_path).catch(() => repo_path) : null;
    return repositories.find((entry) => entry.path === path);
  }

  async function configured(repo_path: string): Promise<Entry> {
    const entry = await entryAt(repo_path);
    if (!entry) throw new Refusal(403, `${repo_path} is not among the executor's repositories (MAZDA_REPOSITORIES).`);
    return entry;
  }

  const recoverOnce = (folder: string): Promise<void> =>
    turns.alone(`recovery ${folder}`, async () => {
      closing.signal.throwIfAborted();
      if (!recovered.has(folder)) await recover(folder);
      recovered.add(folder);
    });

  function inClone<Result>(id: string, work: (scratch: Scratch) => Promise<Result>): Promise<Result> {
    const folder = join(shelf, id);
    return turns.together(folder, async () => {
      const record = await readRecord(folder);
      if (!record) throw new Refusal(404, `The executor has no clone ${id}.`);
      await recoverOnce(folder);
      return work({ folder, record, entry: await configured(record.repo_path), turns });
    });
  }

  const atTree = <Result>({ clone, tree }: Tree, work: (tree: Worktree) => Promise<Result>): Promise<Result> =>
    inClone(clone, (scratch) => turns.alone(`tree ${clone} ${tree}`, () => work(worktreeOf(scratch, tree))));

  const inTree = <Result>(name: Tree, work: (tree: Worktree) => Promise<Result>): Promise<Result> =>
    atTree(name, async (tree) => {
      if (!(await found(join(tree.admin, "index")))) throw new Refusal(404, `${name.tree} is not checked out.`);
      return work(tree);
    });

  const makeRoom = (folder: string): Promise<void> =>
    turns.alone("shelf", async () => {
      const others = async (): Promise<string[]> => (await clonesIn(shelf)).filter((other) => other !== folder);
      if ((await others()).length >= max_clones) {
        for (const other of await others()) if (await isAbandoned(other)) await tidy(other, false);
      }
      if ((await others()).length >= max_clones) {
        throw new Refusal(422, `The executor keeps ${max_clones} clones (max_clones). Delete some from ${shelf}.`);
      }
      await mkdir(shelf, { recursive: true, mode: 0o700 });
      await mkdir(folder, { recursive: true });
    });

  async function recordFor(folder: string, entry: Entry, order: CloneOrder): Promise<CloneRecord> {
    const record = await readRecord(folder);
    if (!record) {
      await makeRoom(folder);
      return makeClone(folder, entry, order).catch((error) => tidy(folder, true).then(() => Promise.reject(error)));
    }
    if (record.repo_path !== entry.path) throw new Refusal(409, `${order.id} is a clone of another repository.`);
    const approved = { ...record, approved_command: order.approved_command ?? record.approved_command };
    await writeRecord(folder, approved);
    return approved;
  }

  async function open(order: CloneOrder, folder: string): Promise<Clone> {
    const entry = await configured(order.repo_path);
    const repository = await describe(entry, host);
    if (repository.problems.length > 0) throw new Refusal(422, repository.problems.join(" "));
    await recoverOnce(folder);
    const record = await recordFor(folder, entry, order);
    await setUp({ folder, entry, record, turns }, runner);
    const { base, document, document_problem } = record;
    return { id: order.id, repository, base, has_document: document !== null, document_problem };
  }

  return {
    state: async () => ({
      repositories: await Promise.all(repositories.map((entry) => describe(entry, host))),
      confined: host.confined,
    }),
    async find(repo_path) {
      const entry = await entryAt(repo_path);
      return entry ? describe(entry, host) : null;
    },
    async allows(repo_path, command) {
      const entry = await entryAt(repo_path);
      return entry !== undefined && invocationOf(entry, command) !== null;
    },
    open: (order) => turns.alone(join(shelf, order.id), () => open(order, join(shelf, order.id))),
    checkout: (name, commit) => atTree(name, (tree) => checkOut(tree, commit)),
    merge: (name, commit) => inTree(name, (tree) => mergeInto(tree, commit)),
    act: (name, action) => inTree(name, (tree) => act(tree, action, runner)),
    commit: (name, message) => inTree(name, (tree) => commitEdits(tree, message)),
    try: (trial) => inClone(trial.clone, (scratch) => runTrial(scratch, trial, runner)),
    diff: (id, from, to) => inClone(id, (scratch) => diffOf(scratch, from, to)),
    publish: (id, name, commit) => inClone(id, (scratch) => publish(scratch, name, commit)),
    merged: (id, commit) => inClone(id, (scratch) => isMerged(scratch, commit)),
    tidy: (id, { all }) => turns.alone(join(shelf, id), () => tidy(join(shelf, id), all)),
    async close() {
      closing.abort(new Error("The executor is stopping."));
      await turns.idle();
    },
  };
}
