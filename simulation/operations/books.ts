import type { Expense, Note, Outcome, Purchase, Upload } from "../auditor/record.ts";
import { answerNotes } from "./notes.ts";
import { PURCHASES_A_MONTH, pictureOf, receiptOf, statementOf } from "./paperwork.ts";
import { ask, type Operation, oneAtATime, type Stage, upload } from "./stage.ts";

/** None of them takes tips, or a receipt could rightly be matched with a larger row. */
const CATEGORIES = ["office_supplies", "printing", "postage_and_shipping"];
const RECENT = 12;
/** The files from which an earlier purchase is drawn. */
const REMEMBERED = 100;

export type BookOperation =
  "receipt" | "picture" | "same file" | "second copy" | "statement" | "correction" | "note answered";

type Reading = { fields: { category: string | null } | null };

/** No bank row and no second copy tells the amount of these, so a correction may change it. */
const standsAlone = ({ key }: Purchase): boolean => key % 4 === 1;

export function bookOperations(stage: Stage, unused: Iterator<Purchase>): Record<BookOperation, Operation> {
  const { client, journal, chance } = stage;
  const sent: { kind: Upload["kind"]; bytes: Buffer; purchases: Purchase[] }[] = [];
  /** On a statement, with no receipt yet. */
  const unreceipted: Purchase[] = [];
  const alone = oneAtATime();

  function send(kind: Upload["kind"], bytes: Buffer, purchases: Purchase[]): Promise<Outcome> {
    sent.push({ kind, bytes, purchases });
    const keys = purchases.map(({ key }) => key);
    return upload(stage, kind, bytes, keys).sent;
  }

  const expensesOf = async ({ cents, date }: Purchase): Promise<Expense[]> =>
    (await client.peek<Expense>(`/v1/expenses?month=${date.slice(0, 7)}`)).filter(
      (seen) => seen.amount_cents === cents,
    );

  /** Notes which references the books hold, just before a document comes that could replace them. */
  async function look(purchase: Purchase): Promise<void> {
    const expenses = await expensesOf(purchase);
    if (expenses.length < 2) return void journal.sightings.push(...expenses);
    const notes = await client.list<Note>("/v1/review-notes").catch(() => null);
    // Or it was answered between the two looks.
    if (!notes || (await expensesOf(purchase)).length < 2) return;
    const asked_about = notes
      .filter(({ kind }) => kind === "same_account")
      .flatMap(({ subjects }) => subjects.map(({ amount_cents }) => amount_cents));
    journal.doubles.push({ cents: purchase.cents, asked_about });
  }

  /** Mostly a late one, whose first document may still be on its way through. */
  const earlier = (fits: (kind: Upload["kind"]) => boolean): Purchase | undefined => {
    const purchases = sent
      .slice(-REMEMBERED)
      .filter(({ kind }) => fits(kind))
      .flatMap((file) => file.purchases);
    return chance.pick(purchases.filter((each) => !standsAlone(each)).slice(chance.happens(0.7) ? -RECENT : 0));
  };

  return {
    async receipt() {
      const purchase = (chance.happens(0.5) && unreceipted.shift()) || unused.next().value;
      if (!purchase) return null;
      const isDated = !standsAlone(purchase) || chance.happens(0.5);
      return send(isDated ? "receipt" : "undated receipt", receiptOf(purchase, { isDated }), [purchase]);
    },

    async picture() {
      // OCR takes more CPU than all the rest, and a pile of pictures adds nothing.
      if ((await client.peek("/v1/documents?status=queued", 1)).length > 0 && chance.happens(0.7)) return null;
      const purchase = unused.next().value;
      return purchase ? send("picture", pictureOf(purchase), [purchase]) : null;
    },

    async "same file"() {
      const file = chance.pick(sent.slice(-RECENT));
      return file ? send(file.kind, file.bytes, file.purchases) : null;
    },

    async "second copy"() {
      const purchase = earlier((kind) => kind === "receipt");
      if (!purchase) return null;
      await look(purchase);
      return send("receipt", receiptOf(purchase, { copy: 1 + chance.below(3) }), [purchase]);
    },

    async statement() {
      const fresh: Purchase | undefined = unused.next().value;
      // Rows of the last two months, or a purchase would be drawn from one download into the next for ever.
      const drawn = [1, 2, 3, 4].flatMap(() => earlier(() => true) ?? []);
      const rows = new Set(drawn.filter(({ key }) => key > (fresh?.key ?? 0) - 2 * PURCHASES_A_MONTH));
      await Promise.all([...rows].map(look));
      if (fresh && !standsAlone(fresh)) {
        rows.add(fresh);
        unreceipted.push(fresh);
      }
      return rows.size > 0 ? send("statement", statementOf([...rows]), [...rows]) : null;
    },

    "note answered": () => alone("notes", () => answerNotes(stage)),

    async correction() {
      const receipts = journal.uploads
        .slice(-REMEMBERED)
        .filter(({ id, kind, purchases }) => id && kind !== "statement" && purchases.length > 0);
      const { id: document_id, purchases } = chance.pick(receipts.slice(-RECENT * 2)) ?? {};
      const purchase = journal.purchases[purchases?.[0] ?? -1];
      // The manager's suggestions set the category of those that QuickBooks has.
      if (!document_id || !purchase || purchase.quickbooks_id) return null;
      return alone(String(purchase.key), async () => {
        // To send back what one copy shows takes back nothing that was said of another, so the category is a new one.
        const { body } = await client.send<Reading>("GET", `/v1/documents/${document_id}`);
        if (!body?.fields && journal.corrections.some((each) => each.purchase === purchase.key)) return null;
        const total_cents = purchase.cents + (standsAlone(purchase) ? chance.below(6) : 0);
        const category = chance.pick(CATEGORIES.filter((each) => each !== body?.fields?.category)) ?? "";
        const labels = { total_cents, category, date: purchase.date, vendor: purchase.vendor };
        return ask(
          stage,
          journal.corrections,
          () => client.send("POST", `/v1/documents/${document_id}/correction`, labels),
          () => ({ document_id, purchase: purchase.key, total_cents, category }),
        );
      });
    },
  };
}
