import { Command, InvalidArgumentError, Option } from "commander";
import { parseAmount } from "../shared/core/money.ts";
import { CalendarDate } from "../shared/core/time.ts";
import { DEFAULT_DATA } from "./data-folder.ts";

export interface ServerOptions {
  url?: string;
  data: string;
  entity?: string;
  json?: boolean;
}

export interface AgentOptions extends ServerOptions {
  agent: string;
}

/** Makes an argument parser from a function that gives null for what it cannot read. */
export const parser =
  <Value>(read: (text: string) => Value | null, expected: string) =>
  (text: string): Value => {
    const value = read(text.trim());
    if (value === null) throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };

export const toDate = parser((text) => CalendarDate.safeParse(text).data ?? null, "a real date, as YYYY-MM-DD");

// Typed by hand, "12.505" is as likely a slip as it is twelve thousand.
export const toCents = parser(
  (text) => (/[.,]\d{3}\D*$/.test(text) ? null : parseAmount(text)),
  "an amount such as 12.50 or 1,250.00",
);

export const portOption = (fallback: number): Option =>
  new Option("--port <number>", "the port on 127.0.0.1; 0 takes any free one")
    .default(fallback)
    .argParser(parser((text) => (/^\d+$/.test(text) && Number(text) < 65_536 ? Number(text) : null), "0 to 65535"));

export const dataOption = (): Option => new Option("--data <dir>", "the server's data folder").default(DEFAULT_DATA);

export const jsonOption = (): Option => new Option("--json", "print only JSON on stdout");

export const dateOrderOption = (): Option =>
  new Option("--date-order <order>", "MDY or DMY: how to read a date such as 03/04/2026").argParser(
    parser((text) => (/^(MDY|DMY)$/i.test(text) ? text.toUpperCase() : null), "MDY or DMY"),
  );

export const currencyOption = (description = "the currency of a receipt that names none"): Option =>
  new Option("--currency <code>", description).argParser(
    parser((text) => (/^[a-z]{3}$/i.test(text) ? text.toUpperCase() : null), "a three-letter code, such as USD"),
  );

/** A command that talks to a running server. */
export function serverCommand(name: string): Command {
  const options = [new Option("--url <url>", "the server (default: MAZDA_URL), with MAZDA_TOKEN"), dataOption()];
  const command = new Command(name);
  for (const option of options) command.addOption(option.helpGroup("Finding the server:"));
  return command.addOption(jsonOption());
}

export const booksCommand = (name: string): Command =>
  serverCommand(name).option("--entity <name>", "whose books, where the server keeps several");

export const agentCommand = (name: string): Command =>
  serverCommand(name).option("--agent <name>", "the agent", "mazda");

export interface ModeOptions extends ServerOptions {
  checkReady?: boolean;
  dryRun?: boolean;
  live?: boolean;
}

export const NO_MODE = "error: give one of --check-ready, --dry-run and --live";

/** Adds the three modes, which exclude each other, each with its help. */
export const withModes = (command: Command, help: { checkReady: string; dryRun: string; live: string }): Command =>
  command
    .addOption(new Option("--check-ready", help.checkReady).conflicts(["dryRun", "live"]))
    .addOption(new Option("--dry-run", help.dryRun).conflicts("live"))
    .option("--live", help.live);
