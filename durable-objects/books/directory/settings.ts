import type { Settings, SettingsChange } from "../../../src/shared/finance/contracts/directory.ts";
import { audit, type Change, record } from "../change.ts";
import { columnsOf, dbOf, only, select } from "../query.ts";
import { settings as settingsTable } from "../tables.ts";

export const readSettings = (sql: SqlStorage): Settings =>
  only(select(sql, columnsOf(settingsTable, "id"), "from settings"));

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
