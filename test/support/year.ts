// A generated year of paperwork with the truth behind it, and an auditor that knows nothing of how the books match.
import { ledger, receipt, row, scan, statement, url } from "./paperwork.ts";
import type { Json } from "./server.ts";

const SHOPS = ["Larkspur Hardware", "Quillon Ferries", "Tamarind Stationers", "Okoro Nursery", "Velmont Printing"];
const DINER = "Marlowe Bistro";
const dateOf = (day: number) => new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10);

type Truth = { date: string; cents: number; receipt: string | null; paid: boolean; scanned: boolean; check: boolean };

/** `draw(n)` gives a whole number below n. */
export function generateYear(draw: (below: number) => number) {
  const truths: Truth[] = [];
  const papers: Json[] = [];
  const rows: { day: number; row: Json }[] = [];
  const checks: Parameters<typeof ledger>[1] = [];
  const isScanned = (day: number) => Number(dateOf(day).slice(5, 7)) % 2 === 0;

  // A vendor comes round every 24 days or more, and shares a few amounts with all the others.
  for (let day = 0, turn = 0; day < 320; day += 4 + draw(2), turn++) {
    const vendor = SHOPS[turn % 6] ?? DINER;
    const style = vendor === DINER ? "tip" : (["card", "card", "twins", "check", "cash", "refund"][draw(6)] as string);
    const bill = style === "check" ? 20_000 + 100 * turn : ([1250, 4000, 9999][draw(3)] as number);
    const cents = style === "tip" ? bill + draw(bill / 4) : style === "refund" ? -bill - turn : bill;
    const cleared = day + (style === "check" ? 3 + draw(40) : draw(3));
    const hasReceipt = style === "cash" || draw(4) > 0;
    for (let twin = 0; twin < (style === "twins" ? 2 : 1); twin++) {
      const id = hasReceipt ? `r${turn}-${twin}` : null;
      const [paid, check] = [style !== "cash", style === "check"];
      if (id) papers.push(receipt(id, dateOf(day), style === "refund" ? cents : bill, vendor));
      if (check) checks.push([String(1000 + turn), dateOf(day), vendor, cents]);
      const text = check ? `CHECK ${1000 + turn}` : `${cents < 0 ? "REFUND " : ""}${vendor.toUpperCase()} #0${draw(9)}`;
      if (paid) rows.push({ day: cleared, row: row(dateOf(cleared), -cents, text) });
      truths.push({
        date: dateOf(id ? day : cleared),
        cents,
        receipt: id,
        paid,
        scanned: paid && isScanned(cleared),
        check,
      });
    }
  }
  for (let day = 5; day < 360; day += 30) {
    rows.push({ day, row: row(dateOf(day), 75_000, "MOBILE DEPOSIT") });
    rows.push({ day, row: row(dateOf(day), -4000, "ONLINE TRANSFER TO SAVINGS") });
  }
  rows.sort((a, b) => a.day - b.day);

  for (let start = 0; start < 365; start += 45) {
    const shown = rows.filter(({ day }) => day >= start - 20 && day < start + 45);
    const renumbered = shown.map((each, at) => ({ ...each.row, bank_id: String(at) }));
    papers.push(statement(`s${start}`, renumbered, { account: "4417" }));
  }
  for (const [month, shown] of Map.groupBy(rows, ({ day }) => dateOf(day).slice(0, 7))) {
    const reworded = shown.map((each) => ({
      ...each.row,
      description: each.row.description.toLowerCase().replace(/ #.*/, ""),
    }));
    if (isScanned(shown[0]?.day ?? 0)) papers.push(scan(`p${month}`, reworded));
  }
  papers.push(ledger("l1", checks.slice(0, 5)), ledger("l2", checks.slice(5)));
  return { papers, truths, deposits: 12 };
}

/** What is wrong with the books; nothing, if every purchase is there once with all its documents. */
export function audit(truths: Truth[], expenses: Json[]): string[] {
  const owed = truths.map((truth) =>
    [truth.date, truth.cents, truth.receipt && url(truth.receipt), truth.paid, truth.scanned, truth.check].join(" "),
  );
  const surplus: string[] = [];
  for (const { date, amount_cents, receipt_url, document_url, scanned_statement_url, moms_ledger } of expenses) {
    const shown = [date, amount_cents, receipt_url, !!document_url, !!scanned_statement_url, !!moms_ledger].join(" ");
    if (owed.includes(shown)) owed.splice(owed.indexOf(shown), 1);
    else surplus.push(`not true: ${shown}`);
  }
  return [...surplus, ...owed.map((line) => `missing: ${line}`)];
}
