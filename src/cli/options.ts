import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { parseAmount } from "../shared/core/money.ts";
import { CalendarDate } from "../shared/core/time.ts";
import { DEFAULT_DATA } from "./data-folder.ts";

export type ServerOptions = {
  url?: string;
  data: string;
  entity?: string;
  json?: boolean;
};

/** What a command's action is given, as its flags declare it. */
export type OptionsOf<Declared extends { opts(): unknown }> = ReturnType<Declared["opts"]>;

/** Makes an argument parser from a function that gives null for what it cannot read. */
export const parser =
  <Value>(read: (text: string) => Value | null, expected: string) =>
  (text: string): Value => {
    const value = read(text.trim());
    if (value === null) throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };

export const toDate = parser((text) => CalendarDate.safeParse(text).data ?? null, "a real date, as YYYY-MM-DD");

export const toNumber = parser(
  (text) => (/^\d*\.?\d+$/.test(text) ? Number(text) : null),
  "a number, such as 4 or 0.5",
);

export const toCents = parser((text) => parseAmount(text, "typed"), "an amount such as 12.50 or 1,250.00");

export const numberUpTo = (most: number, expected: string): ((text: string) => number) =>
  parser((text) => (/^\d*\.?\d+$/.test(text) && Number(text) <= most ? Number(text) : null), expected);

export const toScore = numberUpTo(1, "a score from 0 to 1, such as 0.9");

export const portOption = (fallback: number): Option<"--port <number>", undefined, number, number> =>
  new Option("--port <number>", "the port on 127.0.0.1; 0 takes any free one")
    .default(fallback)
    .argParser(parser((text) => (/^\d+$/.test(text) && Number(text) < 65_536 ? Number(text) : null), "0 to 65535"));

export const dataOption = (): Option<"--data <dir>", undefined, string> =>
  new Option("--data <dir>", "the server's data folder").default(DEFAULT_DATA);

export const jsonOption = (): Option<"--json"> => new Option("--json", "print only JSON on stdout");

export const dateOrderOption = (): Option<"--date-order <order>", undefined, undefined, string> =>
  new Option("--date-order <order>", "MDY or DMY: how to read a date such as 03/04/2026").argParser(
    parser((text) => (/^(MDY|DMY)$/i.test(text) ? text.toUpperCase() : null), "MDY or DMY"),
  );

export const currencyOption = (
  description = "the currency of a receipt that names none",
): Option<"--currency <code>", undefined, undefined, string> =>
  new Option("--currency <code>", description).argParser(
    parser((text) => (/^[a-z]{3}$/i.test(text) ? text.toUpperCase() : null), "a three-letter code, such as USD"),
  );

const FINDING = "Finding the server:";

/** A command that talks to a running server. */
export const serverCommand = (name: string): Command<[], ServerOptions> =>
  new Command(name)
    .addOption(new Option("--url <url>", "the server (default: MAZDA_URL), with MAZDA_TOKEN").helpGroup(FINDING))
    .addOption(dataOption().helpGroup(FINDING))
    .addOption(jsonOption());

export const booksCommand = (name: string): Command<[], ServerOptions> =>
  serverCommand(name).option("--entity <name>", "whose books, where the server keeps several");

export const agentCommand = (name: string): Command<[], ServerOptions & { agent: string }> =>
  serverCommand(name).option("--agent <name>", "the agent", "mazda");

export const NO_MODE = "error: give one of --check-ready, --dry-run and --live";

type Mode = "checkReady" | "dryRun" | "live";

/** Adds the three modes, which exclude each other, each with its help. */
export const withModes = (
  command: Command<[], ServerOptions>,
  help: Record<Mode, string>,
): Command<[], ServerOptions & Partial<Record<Mode, true>>> =>
  command
    .addOption(new Option("--check-ready", help.checkReady).conflicts(["dryRun", "live"]))
    .addOption(new Option("--dry-run", help.dryRun).conflicts("live"))
    .option("--live", help.live);

export const REMEMBER = ["--no-remember", "change only this, and teach no lesson"] as const;
export const EARLIER = ["--earlier", "apply the lesson to the earlier ones too"] as const;

/** The value of a flag whose `--no-` form takes something away. */
export const lifted = <Value>(value: Value | false): Value | null => (value === false ? null : value);
