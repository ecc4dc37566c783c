// A second entity, whose every deal has its own amount and its own party, so that each has one right outcome.
import type { Deal, Expense, Outcome, Upload } from "../auditor/record.ts";
import { countSheetOf, dateOf, downloadOf, invoiceOf, ledgerOf, receiptOf } from "./paperwork.ts";
import { ask, type Operation, oneAtATime, type Stage, upload } from "./stage.ts";

export const CHAPTER = "chapter";
const BOOKS = `entity=${CHAPTER}`;

const DEALS_A_MONTH = 40;
const RECENT = 8;
/** No payment is the sum of any bills, or Mazda would rightly ask whether it paid them. */
const LEAST_CENTS = { bill: 100_001, payment: 1_001 };

export type ChapterOperation =
  | "bill"
  | "check"
  | "deposit"
  | "card payment"
  | "lesson"
  | "undo"
  | "withdrawal"
  | "row sorted"
  | "typed expense"
  | "void"
  | "month closed"
  | "month reopened";

export interface Chapter {
  operations: Record<ChapterOperation, Operation>;
  /** For when no fault is being caused. */
  reopenAll(): Promise<void>;
}

type Month = { month: string; status: string; totals: { amount_cents: number }[] };
type Queue = { questions: { note?: { id: string; kind: string; subjects: { amount_cents: number }[] } }[] };

const totalOf = (month: Month | null): number => month?.totals[0]?.amount_cents ?? 0;

export function createChapter(stage: Stage): Chapter {
  const { client, journal, chance } = stage;
  const { deals } = journal;
  const alone = oneAtATime();
  const [undoable, voidable]: [{ party: string; change_id: string }[], string[]] = [[], []];
  /** Those that are closed, or may be. */
  const closed = new Set<string>();

  const syllable = (): string => `${chance.pick([..."bdfgklmnprstvz"])}${chance.pick([..."aeiou"])}`;
  const word = (): string =>
    [syllable().replace(/./, (first) => first.toUpperCase()), ...[1, 2, 3].map(syllable)].join("");
  const name = (): string => `${word()} ${word()}`;
  const thisMonth = (): string => dateOf(deals.length, DEALS_A_MONTH, chance).slice(0, 7);

  function strike(kind: Deal["kind"], party = name()): Deal {
    const least = ["bill", "receipt", "entry"].includes(kind) ? LEAST_CENTS.bill : LEAST_CENTS.payment;
    const key = deals.length;
    const deal = { key, kind, party, date: dateOf(key, DEALS_A_MONTH, chance), cents: least + key * 7 };
    deals.push(deal);
    return deal;
  }

  async function send(deal: Deal, side: "paper" | "download", kind: Upload["kind"], bytes: Buffer): Promise<Outcome> {
    const { sha256, sent } = upload(stage, kind, bytes, [], `&${BOOKS}${side === "download" ? "&account=4411" : ""}`);
    deal[side] = sha256;
    return sent;
  }
  const bank = (deal: Deal): Promise<Outcome> => send(deal, "download", "statement", downloadOf(deal));

  /** In either order, and the second does not wait for the first to be posted. A few never get their second. */
  async function both(deal: Deal, kind: Upload["kind"], paper: Buffer): Promise<Outcome> {
    const halves = [() => send(deal, "paper", kind, paper), () => bank(deal)] as const;
    const [first, second] = chance.happens(0.5) ? halves : [halves[1], halves[0]];
    const outcome = await first();
    return chance.happens(0.1) ? outcome : second();
  }

  function lock(month: string, closes: boolean): Promise<Outcome | null> {
    return alone("months", async () => {
      const { body } = await client.send<Month>("GET", `/v1/months/${month}?${BOOKS}`);
      if (!body) return null;
      const found = { is_closed: body.status === "closed", cents: totalOf(body) };
      const path = `/v1/months/${month}/${closes ? "close" : "reopen"}?${BOOKS}`;
      closed.add(month);
      const outcome = await ask(
        stage,
        journal.locks,
        () => client.send<Month>("POST", path, { reason: "The board meets." }),
        (reply) => ({ month, closes, found, left_cents: totalOf(reply) }),
      );
      if (!closes && outcome !== "unknown") closed.delete(month);
      return outcome;
    });
  }

  const operations: Chapter["operations"] = {
    bill() {
      const deal = strike("bill");
      return both(deal, "invoice", invoiceOf(deal));
    },

    check() {
      const deal = strike("check");
      return both(deal, "ledger", ledgerOf(deal));
    },

    deposit() {
      const deal = strike("deposit");
      deal.gifts = [600, deal.cents - 600].map((amount_cents) => ({ giver: name(), amount_cents }));
      return both(deal, "count sheet", countSheetOf(deal));
    },

    "card payment"() {
      // Within a month, or a closed one would rightly keep a lesson that was undone in another.
      const month = thisMonth();
      const known = deals
        .slice(-RECENT * 2)
        .filter(({ kind, date }) => kind === "card payment" && date.startsWith(month));
      return bank(strike("card payment", chance.happens(0.6) ? chance.pick(known)?.party : undefined));
    },

    lesson: () =>
      alone("lessons", async () => {
        const taught = new Set(journal.lessons.flatMap(({ party, outcome }) => (outcome === "refused" ? [] : party)));
        const untaught = deals.filter(({ kind, party }) => kind === "card payment" && !taught.has(party));
        const { party } = chance.pick(untaught.slice(-RECENT)) ?? {};
        const [expense] = party
          ? await client.peek<Expense>(`/v1/expenses?${BOOKS}&q=${encodeURIComponent(party)}`)
          : [];
        if (!party || !expense) return null;
        const path = `/v1/expenses/${expense.id}?${BOOKS}`;
        return ask(
          stage,
          journal.lessons,
          () => client.send<{ change_id: string | null }>("PATCH", path, { category: "printing" }),
          (body) => {
            if (body?.change_id) undoable.push({ party, change_id: body.change_id });
            return { party, holds: true };
          },
        );
      }),

    async undo() {
      const lesson = undoable.pop();
      if (!lesson) return null;
      return ask(
        stage,
        journal.lessons,
        () => client.send("POST", `/v1/history/${lesson.change_id}/undo?${BOOKS}`),
        () => ({ party: lesson.party, holds: false }),
      );
    },

    withdrawal: () => bank(strike("withdrawal")),

    "row sorted": () =>
      alone("review", async () => {
        const { body } = await client.send<Queue>("GET", `/v1/review?${BOOKS}&limit=20`);
        const note = chance.pick(
          body?.questions.flatMap(({ note }) => (note?.kind === "unsorted_row" ? note : [])) ?? [],
        );
        if (!note) return null;
        const flow = chance.happens(0.5) ? "purchase" : "transfer";
        return ask(
          stage,
          journal.sortings,
          () => client.send("POST", `/v1/review/${note.id}/answer?${BOOKS}`, { flow }),
          () => ({ cents: note.subjects[0]?.amount_cents ?? 0, flow }),
        );
      }),

    async "typed expense"() {
      const { key, date, cents, party } = strike("entry");
      const [entry, headers] = [{ date, amount_cents: cents, vendor: party }, { "idempotency-key": `entry-${key}` }];
      const type = (): Promise<Outcome> =>
        ask(
          stage,
          journal.entries,
          () => client.send("POST", `/v1/expenses?${BOOKS}`, entry, headers),
          () => ({ cents }),
        );
      // As a button that is pressed twice.
      return (await Promise.all([type(), type()]))[0];
    },

    /** Of the receipt before, which may be posted by now, or of this one, which is still on its way. */
    async void() {
      const deal = strike("receipt");
      await send(deal, "paper", "receipt", receiptOf({ ...deal, vendor: deal.party }));
      const id = journal.uploads.findLast(({ sha256 }) => sha256 === deal.paper)?.id;
      if (id) voidable.push(id);
      const document_id = chance.happens(0.5) ? voidable.pop() : voidable.splice(-2, 1)[0];
      if (!document_id) return null;
      return ask(
        stage,
        journal.voids,
        () => client.send("POST", `/v1/documents/${document_id}/void`, {}),
        () => ({ document_id }),
      );
    },

    // The month into which documents are still coming.
    "month closed": async () => (closed.size > 0 ? null : lock(thisMonth(), true)),

    async "month reopened"() {
      const [month] = closed;
      return month ? lock(month, false) : null;
    },
  };

  async function reopenAll(): Promise<void> {
    for (const month of [...closed]) await lock(month, false);
  }
  return { operations, reopenAll };
}
