import { changeSettings, getSettings } from "../../../shared/documents/operations/entities.ts";
import type { Settings } from "../../../shared/finance/contracts/directory.ts";
import { connect } from "../../connect.ts";
import { booksCommand, currencyOption, dateOrderOption, type ServerOptions } from "../../options.ts";
import { columns, show } from "../../output.ts";

export const settings = booksCommand("settings")
  .description("show or change the date order and the currency")
  .addOption(dateOrderOption())
  .addOption(currencyOption())
  .action(async (options: ServerOptions & { dateOrder?: string; currency?: string }): Promise<void> => {
    const api = connect(options);
    const { dateOrder: date_order, currency } = options;
    const now: Settings = await (date_order || currency
      ? api.call(changeSettings, {}, { date_order, currency })
      : api.call(getSettings));
    const rows = [
      ["Date order", now.date_order ?? "not set: as your documents show, and it asks when they do not"],
      ["Currency", now.currency],
    ];
    show(options, now, columns(rows));
  });
