import { hash } from "node:crypto";
import type { Expense, Outcome, Purchase, Upload } from "../auditor/record.ts";
import { pictureOf, receiptOf, statementOf } from "./paperwork.ts";
import { ask, type Operation, oneAtATime, type Stage } from "./stage.ts";

/** None of them takes tips, or a receipt could rightly be matched with a larger row. */
const CATEGORIES = ["office_supplies", "printing", "postage_and_shipping"];
const RECENT = 12;

export type BookOperation = "receipt" | "picture" | "same file" | "second copy" | "statement" | "correction";

/** No bank row and no second copy tells the amount of these, so a correction may change it. */
const standsAlone = ({ key }: Purchase): boolean => key % 4 === 1;

export function bookOperations(stage: Stage, unused: Iterator<Purchase>): Record<BookOperation, Operation> {
  const { client, journal, chance } = stage;
  const sent: { kind: Upload["kind"]; bytes: Buffer; purchases: Purchase[] }[] = [];
  /** On a statement, with no receipt yet. */
  const unreceipted: Purchase[] = [];
  const alone = oneAtATime();

  function upload(kind: Upload["kind"], bytes: Buffer, purchases: Purchase[]): Promise<Outcome> {
    sent.push({ kind, bytes, purchases });
    const file = { kind, sha256: hash("sha256", bytes), purchases: purchases.map(({ key }) => key) };
    const path = `/v1/documents?name=file-${sent.length}`;
    return ask(
      stage,
      journal.uploads,
      () => client.send("POST", path, bytes),
      (body) => ({ ...file, id: body?.id ?? null }),
    );
  }

  /** Notes which references the books hold, just before a document comes that could replace them. */
  async function look(purchases: Purchase[]): Promise<void> {
    for (const month of new Set(purchases.map(({ date }) => date.slice(0, 7)))) {
      const listed = await client.peek<Expense>(`/v1/expenses?month=${month}`);
      journal.sightings.push(...listed.filter((seen) => purchases.some(({ cents }) => cents === seen.amount_cents)));
    }
  }

  /** Mostly a late one, whose first document may still be on its way through. */
  const earlier = (fits: (kind: Upload["kind"]) => boolean): Purchase | undefined => {
    const purchases = sent.filter(({ kind }) => fits(kind)).flatMap((file) => file.purchases);
    return chance.pick(purchases.filter((each) => !standsAlone(each)).slice(chance.happens(0.7) ? -RECENT : 0));
  };

  return {
    async receipt() {
      const purchase = (chance.happens(0.5) && unreceipted.shift()) || unused.next().value;
      if (!purchase) return null;
      const isDated = !standsAlone(purchase) || chance.happens(0.5);
      return upload(isDated ? "receipt" : "undated receipt", receiptOf(purchase, { isDated }), [purchase]);
    },

    async picture() {
      // OCR takes more CPU than all the rest, and a pile of pictures adds nothing.
      if ((await client.peek("/v1/documents?status=queued")).length > 0 && chance.happens(0.7)) return null;
      const purchase = unused.next().value;
      return purchase ? upload("picture", pictureOf(purchase), [purchase]) : null;
    },

    async "same file"() {
      const file = chance.pick(sent.slice(-RECENT));
      return file ? upload(file.kind, file.bytes, file.purchases) : null;
    },

    async "second copy"() {
      const purchase = earlier((kind) => kind === "receipt");
      if (!purchase) return null;
      await look([purchase]);
      return upload("receipt", receiptOf(purchase, { copy: 1 + chance.below(3) }), [purchase]);
    },

    async statement() {
      const fresh: Purchase | undefined = unused.next().value;
      const rows = new Set([1, 2, 3, 4].flatMap(() => earlier(() => true) ?? []));
      await look([...rows]);
      if (fresh && !standsAlone(fresh)) {
        rows.add(fresh);
        unreceipted.push(fresh);
      }
      return rows.size > 0 ? upload("statement", statementOf([...rows]), [...rows]) : null;
    },

    async correction() {
      const receipts = journal.uploads.filter(({ id, kind }) => id && kind !== "statement");
      const { id: document_id, purchases } = chance.pick(receipts.slice(-RECENT * 2)) ?? {};
      const purchase = journal.purchases[purchases?.[0] ?? -1];
      // The manager's suggestions set the category of those that QuickBooks has.
      if (!document_id || !purchase || purchase.quickbooks_id) return null;
      const total_cents = purchase.cents + (standsAlone(purchase) ? chance.below(6) : 0);
      const labels = { total_cents, category: chance.pick(CATEGORIES) ?? "" };
      const path = `/v1/documents/${document_id}/correction`;
      return alone(String(purchase.key), () =>
        ask(
          stage,
          journal.corrections,
          () => client.send("POST", path, { ...labels, date: purchase.date, vendor: purchase.vendor }),
          () => ({ document_id, purchase: purchase.key, ...labels }),
        ),
      );
    },
  };
}
