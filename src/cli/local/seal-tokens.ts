import { existsSync, globSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

/**
 * Once for a data folder, before it is served. `seal` runs workerd just long enough for each QuickBooks object to encrypt
 * the tokens that an earlier release kept in the clear. SQLite leaves what was overwritten in its log and in free space,
 * which an object cannot clear, so each file is then rebuilt.
 */
export async function sealOldTokens(state: string, seal: () => Promise<void>): Promise<void> {
  const done = join(state, "tokens-sealed");
  if (existsSync(done)) return;
  const files = globSync("do/*-QuickBooks/*.sqlite", { cwd: state });
  if (files.length > 0) await seal();
  for (const file of files) {
    using db = new DatabaseSync(join(state, file));
    db.exec("vacuum; pragma wal_checkpoint(truncate)");
  }
  writeFileSync(done, "");
}
