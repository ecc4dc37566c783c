import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { messageOf } from "../../shared/core/refusal.ts";
import type { Wrangler } from "./wrangler.ts";

const Secrets = z.array(z.object({ name: z.string() }));
const Databases = z.array(z.object({ name: z.string(), uuid: z.string() }));
/** The line that wrangler adds to its output file. It has no version if someone answered "no" to a question. */
const Deployed = z.object({ type: z.literal("deploy"), version_id: z.string(), targets: z.array(z.string()) });

/** Null only where wrangler says that the thing is absent: being refused a look is no reason to create one. */
const look = (wrangler: Wrangler, args: string[], absent: RegExp): Promise<string | null> =>
  wrangler.run(args).catch((error) => (absent.test(messageOf(error)) ? null : Promise.reject(error)));

export async function secretNames(wrangler: Wrangler, worker: string): Promise<string[]> {
  const listed = await look(
    wrangler,
    ["secret", "list", "--name", worker, "--format", "json"],
    /Worker ".*" not found/,
  );
  return Secrets.parse(JSON.parse(listed ?? "[]")).map((secret) => secret.name);
}

/** Gives its id. */
export async function ensureDatabase(wrangler: Wrangler, name: string): Promise<string> {
  const find = async (): Promise<string | undefined> =>
    Databases.parse(JSON.parse(await wrangler.run(["d1", "list", "--json"]))).find((each) => each.name === name)?.uuid;
  const id = (await find()) ?? (await wrangler.run(["d1", "create", name]).then(find));
  if (!id) throw new Error("It was created, but is not listed yet.");
  return id;
}

export async function ensureBucket(wrangler: Wrangler, name: string): Promise<void> {
  const found = await look(wrangler, ["r2", "bucket", "info", name, "--json"], /\[code: 10006\]/);
  if (found === null) await wrangler.run(["r2", "bucket", "create", name]);
}

export async function ensureQueue(wrangler: Wrangler, name: string): Promise<void> {
  const found = await look(wrangler, ["queues", "info", name], /Queue ".*" does not exist/);
  if (found === null) await wrangler.run(["queues", "create", name]);
}

export async function migrate(wrangler: Wrangler, database: string, config: string): Promise<void> {
  await wrangler.run(["d1", "migrations", "apply", database, "--remote", "--config", config]);
}

/**
 * The secrets go up with the code, in one version, and those that are not named stay. Gives the Worker's triggers.
 * Unless it is `strict`, wrangler with no terminal undoes what someone changed in Cloudflare's dashboard.
 */
export async function upload(wrangler: Wrangler, name: string, secrets: object, strict: boolean): Promise<string[]> {
  const output = join(wrangler.folder, `${name}.output`);
  const file = wrangler.write(`${name}.secrets.json`, secrets);
  await wrangler.run(["deploy", "--config", `${name}.json`, "--secrets-file", file, `--strict=${strict}`], {
    attached: true,
    env: { WRANGLER_OUTPUT_FILE_PATH: output },
  });
  const lines = readFileSync(output, "utf8").trim().split("\n");
  const [deployed] = lines.flatMap((line) => Deployed.safeParse(JSON.parse(line)).data ?? []);
  if (!deployed) throw new Error("wrangler stopped without deploying it.");
  return deployed.targets;
}
