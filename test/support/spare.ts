import { globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Instance, type InstanceOptions, startInstance } from "../../src/cli/local/instance.ts";
import { migrate } from "../../src/cli/local/migrate.ts";

/** Only code inside workerd can delete every Durable Object. D1, R2 and the queues are exempt from that call. */
const ERASER = {
  name: "eraser",
  modules: true,
  compatibilityDate: "2026-12-01",
  compatibilityFlags: ["unsafe_module"],
  script: `
    import unsafe from "workerd:unsafe";
    export default { fetch: () => unsafe.deleteAllDurableObjects().then(() => new Response("erased")) };`,
};

type Spare = Instance & { data: string };

/** By their variables. Each lives until this process ends, which takes its workerd and OCR processes with it. */
const spares = new Map<string, Spare>();

async function isIdle({ url, token }: Instance) {
  const response = await fetch(`${url}/v1/status`, { headers: { authorization: `Bearer ${token}` } });
  return ((await response.json()) as { pending?: number }).pending === 0;
}

async function startSpare(variables: Record<string, string>): Promise<Spare> {
  const data = mkdtempSync(join(tmpdir(), "mazda-"));
  return { ...(await startInstance({ data, variables, beside: [ERASER] })), data };
}

async function erase({ miniflare, fire, data }: Spare) {
  // The objects go first, or their alarms would write to the new tables.
  const said = await (await (await miniflare.getWorker(ERASER.name)).fetch("http://eraser/")).text();
  if (said !== "erased") throw new Error(`The Durable Objects were not deleted: ${said}`);
  // That call misses an object that has lain unused for over a minute, which is then only a file.
  const stored = globSync("state/do/*/*.sqlite*", { cwd: data, exclude: ["**/metadata.*"] });
  for (const path of stored) rmSync(join(data, path), { force: true });

  const files = await miniflare.getR2Bucket("FILES");
  for (let page = await files.list(); page.objects.length > 0; page = await files.list()) {
    await files.delete(page.objects.map(({ key }) => key));
  }

  const db = await miniflare.getD1Database("DB");
  const ours =
    "select name from sqlite_master where type = 'table' and name not glob 'sqlite_*' and name not glob '_*'";
  const drops = (await db.prepare(ours).raw<[string]>()).map(([table]) => `drop table "${table}"`);
  await db.prepare(["pragma defer_foreign_keys = on", ...drops].join(";")).run();
  await migrate(miniflare);
  await fire("@reboot");
}

/**
 * An instance with nothing in it. Closing it leaves it running for the next borrower, who is saved the start and gets
 * code that is already compiled. One that has work left, or settings that no other file would share, really closes.
 */
export async function borrowInstance(options: InstanceOptions = {}): Promise<Instance> {
  const { variables = {}, ...others } = options;
  if (Object.keys(others).length > 0 || Object.values(variables).some(Boolean)) return startInstance(options);

  const key = Object.keys(variables).sort().join();
  const spare = spares.get(key);
  spares.delete(key);
  if (spare) await erase(spare);
  const instance = spare ?? (await startSpare(variables));

  async function close() {
    if ((await isIdle(instance).catch(() => false)) && !spares.has(key)) spares.set(key, instance);
    else await instance.close();
  }
  return { ...instance, close };
}
