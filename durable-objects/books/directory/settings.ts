import type { Settings, SettingsChange } from "../../../src/shared/finance/contracts/directory.ts";
import { audit, type Change, record } from "../change.ts";
import { dbOf } from "../tables/db.ts";
import { settings as settingsTable } from "../tables/directory.ts";
import type { Stored } from "../tables/stored.ts";

export const readSettings = (sql: SqlStorage): Settings =>
  sql.exec<Stored<typeof settingsTable, "date_order" | "currency">>("select date_order, currency from settings").one();

export function changeSettings(change: Change, wanted: SettingsChange): { settings: Settings; changed: boolean } {
  const before = readSettings(change.sql);
  const { date_order = before.date_order, currency = before.currency } = wanted;
  const settings = { date_order, currency };
  const changed = record(change, "settings", "settings", before, settings);
  if (changed) {
    dbOf(change.sql).update(settingsTable).set(settings).run();
    change.directory.forget();
    audit(change, "settings", { before, after: settings });
  }
  return { settings, changed };
}
