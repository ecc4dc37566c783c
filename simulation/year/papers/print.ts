import { after, dayOf, grouped, monthDay } from "../format.ts";
import { type Account, type Paper, type Period, type PurchasePaper, sum, type TrueEvent, YEAR } from "../model.ts";
import type { World } from "../truth/world.ts";
import { BANK_DOWNLOADS, cardDownload, WALLET_EXPORTS } from "./downloads.ts";
import { figures, printPdf } from "./pdf.ts";
import { bankStatement, cardStatement } from "./statements.ts";

/** The banks' PDFs alone, or their downloads too. A wallet has only its export. */
export type Files = "pdf" | "both";

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

/** Periods of so many months that cover the run. A card's close in the middle of a month, and so reach past it. */
function periods(world: World, account: Account, length: number): Period[] {
  const rows = world.rows.filter((row) => row.account === account);
  const balance = (day: string): number =>
    world.openings[account] + sum(rows, (row) => (row.posted <= day ? row.cents : 0));
  const last = world.months + (account === "card" ? 1 : 0);
  const close = (month: number): string =>
    account === "card" ? dayOf(month, world.issuer.closesOn) : dayOf(month + 1, 0);
  return Array.from({ length: Math.ceil(last / length) }, (_, at): Period => {
    const [before, to] = [close(at * length), close(Math.min(last, (at + 1) * length))];
    const within = rows.filter(({ posted }) => posted > before && posted <= to);
    return { account, from: after(before, 1), to, opening: balance(before), closing: balance(to), rows: within };
  }).filter((period) => period.rows.length > 0);
}

const statement = (period: Period, extension: string, bytes: Uint8Array): Paper => ({
  name: `${period.account}-${period.to}.${extension}`,
  kind: "statement",
  date: period.to,
  period,
  bytes,
});

async function printed(world: World): Promise<Paper[]> {
  const all = (["checking", "savings", "card"] as const).flatMap((account) => periods(world, account, 1));
  const blocks = (period: Period): ReturnType<typeof bankStatement> =>
    period.account === "card" ? cardStatement(world.issuer, period) : bankStatement(world.bank, period);
  return Promise.all(all.map(async (period) => statement(period, "pdf", await printPdf(blocks(period)))));
}

function downloads(world: World, longest: number): Paper[] {
  const { bank, issuer } = world;
  const ofBank = (period: Period): Paper =>
    statement(period, bank.download === "ofx" ? "ofx" : "csv", encode(BANK_DOWNLOADS[bank.download](period)));
  const ofCard = (period: Period): Paper => ({
    ...statement(period, "csv", encode(cardDownload(issuer, period))),
    inverted: issuer.sectioned,
  });
  return [
    ...[...periods(world, "checking", 1), ...periods(world, "savings", longest)].map(ofBank),
    ...periods(world, "card", Math.min(2, longest)).map(ofCard),
  ];
}

const exported = (world: World, longest: number): Paper[] =>
  (["paypal", "venmo", "stripe"] as const).flatMap((wallet) =>
    periods(world, wallet, wallet === "venmo" ? 1 : longest).map((period) =>
      statement(period, "csv", encode(WALLET_EXPORTS[wallet](period))),
    ),
  );

function ledgers({ checks }: World, months: number): Paper[] {
  const pages = Map.groupBy(checks, ({ date }) => Math.ceil(Number(date.slice(5, 7)) / months));
  return [...pages].map(([number, page]) => {
    const lines = page.map(({ number, date, payee, memo, cents }) =>
      [number, monthDay(date), payee, memo, grouped(cents)].filter(Boolean).join("  "),
    );
    return {
      name: `ledger-${number}.txt`,
      date: dayOf(number * months + 1, 0),
      kind: "moms_ledger",
      bytes: encode([`Check register ${YEAR}`, ...lines, ""].join("\n")),
    };
  });
}

async function purchasePaper(
  event: TrueEvent,
  { kind, reading, lines, pdf, category }: PurchasePaper,
  at: number,
): Promise<Paper> {
  const typed = lines.map((line) =>
    typeof line === "string" ? line : `${line[0].padEnd(30)}  ${line[1].padStart(9)}`,
  );
  const bytes = pdf ? await printPdf([figures(lines.map((line) => [line].flat()))]) : encode(`${typed.join("\n")}\n`);
  return { name: `paper-${at + 1}.${pdf ? "pdf" : "txt"}`, kind, date: reading.date, category, event, reading, bytes };
}

/** Every file that the year left behind. A download or a page of the ledger covers at most `longest` months. */
export async function printPapers(world: World, files: Files, longest = 3): Promise<Paper[]> {
  const kept = world.events.flatMap((event) => event.papers.map((paper) => ({ event, paper })));
  return [
    ...(await printed(world)),
    ...(files === "both" ? downloads(world, longest) : []),
    ...exported(world, longest),
    ...ledgers(world, longest),
    ...(await Promise.all(kept.map(({ event, paper }, at) => purchasePaper(event, paper, at)))),
  ];
}
