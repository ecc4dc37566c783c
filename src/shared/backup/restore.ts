// A restore, as the server sees it: begin, any number of pages and files, finish.
import pLimit from "p-limit";
import { Refusal } from "../core/refusal.ts";
import { type Controls, DEFAULT_CONTROLS, maySend } from "../loop/contracts/controls.ts";
import {
  BACKUP_FORMAT,
  D1,
  type Head,
  type Load,
  type Plan,
  type Restore,
  type Restored,
  type StorePlan,
  type Vault,
} from "./contracts/backup.ts";
import type { BackupDeps } from "./contracts/deps.ts";
import { newerRelease } from "./rows.ts";

/** What an object comes to hold with no user. A change to any of it leaves a row in the audit log or the history. */
const SEEDED = new Set(["settings", "categories", "income_categories", "_snapshots", "_reference_audits", "revisions"]);
/** The nightly cron writes these. */
const SEEDED_FILES = "regressions/";
const AT_ONCE = 6;
const NAMED = 6;

const objectsOf = ({ stores }: Plan): StorePlan[] => stores.filter(({ store }) => store !== D1);
const nameOf = ({ store }: StorePlan): string => store.slice(store.indexOf("/") + 1);

function evidenceOf({ format, stores }: Plan): StorePlan {
  if (format > BACKUP_FORMAT) throw newerRelease(`its format is ${format}`);
  const evidence = stores.find(({ store }) => store === D1);
  if (evidence && new Set(stores.map(({ store }) => store)).size === stores.length) return evidence;
  throw new Refusal(422, "A backup must list D1, and each store once.");
}

async function refuseOccupied(vault: Vault, heads: Map<string, Head>): Promise<void> {
  const { items } = await vault.files.list(undefined);
  const held = [
    ...(await vault.evidence.occupied()),
    ...[...heads].filter(([, { tables }]) => tables.some(({ name }) => !SEEDED.has(name))).map(([store]) => store),
    ...(items.some(({ key }) => !key.startsWith(SEEDED_FILES)) ? ["files"] : []),
  ];
  if (held.length === 0) return;
  const remedy = "Restore into a new server, such as `mazda serve --data NEW_FOLDER`.";
  throw new Refusal(
    409,
    `This server is not empty (it holds: ${held.slice(0, NAMED).join(", ")}${held.length > NAMED ? " and more" : ""}), so nothing was restored. ${remedy}`,
  );
}

/** Everything that can refuse the backup does so before the first write. Later calls must show the same `id`. */
export async function beginRestore(vault: Vault, id: string, plan: Plan): Promise<void> {
  await vault.evidence.check(evidenceOf(plan));
  const limit = pLimit(AT_ONCE);
  const earlier = await vault.evidence.restoring();
  const named = objectsOf(plan).map(({ store }) => store);
  const listed = earlier ? earlier.stores : await vault.objects();
  const heads = new Map<string, Head>();
  await limit.map(new Set([...named, ...listed]), async (store) => heads.set(store, await vault.object(store).head()));
  if (!earlier) await refuseOccupied(vault, heads);
  await limit.map(objectsOf(plan), (each) => vault.object(each.store).check(each));

  const used = earlier?.stores ?? listed.filter((store) => heads.get(store)?.tables.length);
  const stores = [...new Set([...named, ...used])];
  await vault.evidence.lock({ id, stores });
  await limit.map(used, (store) => vault.object(store).wipe());
}

/** Of two restores at once, the later wins and the earlier stops here. */
export async function currentRestore({ evidence }: Vault, id: string): Promise<Restore> {
  const restore = await evidence.restoring();
  if (restore?.id === id) return restore;
  throw new Refusal(409, "This restore is not the one under way: it has finished, or another has taken its place.");
}

async function restoreOf(vault: Vault, id: string, wanted: string[]): Promise<Restore> {
  const restore = await currentRestore(vault, id);
  const stray = wanted.find((store) => store !== D1 && !restore.stores.includes(store));
  if (stray) throw new Refusal(422, `${stray} is no part of this restore.`);
  return restore;
}

export async function takeRows(
  vault: Vault,
  id: string,
  { store, schema }: Pick<StorePlan, "store" | "schema">,
  load: Load,
): Promise<void> {
  await restoreOf(vault, id, [store]);
  await (store === D1 ? vault.evidence.insert(load, schema) : vault.object(store).stage(load));
}

const controlsOf = ({ values }: StorePlan): Controls => ({ ...DEFAULT_CONTROLS, ...(values.controls as Controls) });
const isSending = (plan: StorePlan): boolean => plan.store.startsWith("agent/") && maySend(controlsOf(plan));

/** The original may still be running, and would send the same replies and postings. The work waits for a person. */
const silenced = (plan: StorePlan): StorePlan =>
  isSending(plan) ? { ...plan, values: { ...plan.values, controls: { ...controlsOf(plan), stopped: true } } } : plan;

/** D1 is opened last, and with it the install. Then whatever was owed is taken up, as after a crash. */
export async function finishRestore(
  services: BackupDeps,
  vault: Vault,
  id: string,
  plan: Plan,
  actor: string,
): Promise<Restored> {
  const [evidence, objects] = [evidenceOf(plan), objectsOf(plan)];
  const { stores } = await restoreOf(
    vault,
    id,
    objects.map(({ store }) => store),
  );
  const limit = pLimit(AT_ONCE);
  for (const each of objects) await vault.object(each.store).load(silenced(each));
  await limit.map(stores, (store) =>
    vault
      .object(store)
      .restart()
      .catch(() => undefined),
  );
  await vault.evidence.unlock(evidence);

  const { items: tokens } = await services.credentials.tokens({ limit: 1_000 });
  const restored = {
    suspended: tokens.filter(({ revoked_at }) => !revoked_at).map(({ id, name }) => ({ id, name })),
    stopped: objects.filter(isSending).map(nameOf),
    reconnect: objects.filter(({ store, values }) => store.startsWith("quickbooks/") && values.grant).map(nameOf),
  };
  const at = services.now().toISOString();
  await services.audit.add([{ id, at, actor, action: "backup.restored", subject: plan.created_at, detail: restored }]);
  await limit.map(objects, ({ store }) => vault.object(store).wake());
  await services.documents.sweep({ restarted: true });
  await services.jobs.sweep({ restarted: true });
  await services.notices.sweep();
  return restored;
}
