import type { Child, PropsWithChildren } from "hono/jsx";
import type { Account, AccountKind } from "../../../../src/shared/books/contracts/accounts.ts";
import type { Unsorted } from "../../../../src/shared/books/contracts/exchange.ts";
import type { BankRow, RowPart } from "../../../../src/shared/books/contracts/expenses.ts";
import { unsortedInWords } from "../../../../src/shared/books/exchange/report.ts";
import { typeBalance } from "../../../../src/shared/books/operations/accounts.ts";
import { reclassifyRow } from "../../../../src/shared/books/operations/payments.ts";
import { flowAnswers } from "../../../../src/shared/books/questions.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Flow } from "../../../../src/shared/finance/contracts/statement.ts";
import { path, type Query, useVisit } from "../visit.ts";
import type { Html } from "./blocks.tsx";
import { AmountInput, Call, Filter, fieldOf, Input, Submit } from "./forms.tsx";
import { day, inWords, money } from "./words.ts";

type LineProps = {
  name: string;
  to?: string | null;
  cents: number | null;
  currency: string | null;
  control?: Child;
  actions?: Child;
};

/** An item of a `lines-of-money` list. Its children are the small print. */
export const Line = ({ name, to, cents, currency, control, actions, children }: PropsWithChildren<LineProps>): Html => (
  <li>
    {control && (
      // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
      <label>{control}</label>
    )}
    <div>
      {to ? <a href={to}>{name}</a> : name}
      <p class="faint small">{children}</p>
    </div>
    <span class="figure">{cents !== null && money(cents, currency)}</span>
    {actions && <div class="row ends">{actions}</div>}
  </li>
);

/** Adds up its form's typed amounts and ticked `data-cents` as they change, against the amount that they must reach. */
export const RunningSum = ({ total }: { total: number }): Html => (
  <output class="note" data-total={total}>
    They must add up to {money(Math.abs(total))}.
  </output>
);

export function UnsortedNote({ sums, month }: { sums: Unsorted[]; month?: string }): Html | null {
  const { href } = useVisit();
  if (sums.length === 0) return null;
  return (
    <p class="note doubt">
      {sums.map(unsortedInWords).join(" ")} <a href={href("/rows", { flow: "unsorted", month })}>Sort them</a>
    </p>
  );
}

/** A page that is opened from an expense carries the query of the list behind it as `list`, to return to the same view. */
export const listOf = (address: string): string | undefined => address.split("?")[1];

export const inList = (list: string | undefined, query: Query = {}): Query => ({
  ...Object.fromEntries(new URLSearchParams(list)),
  ...query,
});

export const rowPage = (id: string): string => path`/rows/${id}`;

export const accountName = (accounts: Account[], key: string): string =>
  accounts.find((account) => account.key === key)?.name ?? key;

export const whenAndWhere = ({ date, account }: Pick<BankRow, "date" | "account">, accounts: Account[]): string =>
  [day(date), account && accountName(accounts, account)].filter(Boolean).join(" · ");

export const partName = ({ kind, amount_cents }: RowPart): string =>
  kind === "expense" && amount_cents > 0
    ? "Refund"
    : kind === "income" && amount_cents < 0
      ? "Income taken back"
      : inWords(kind);

export const partsInWords = ({ parts }: BankRow): string =>
  parts.map((part) => partName(part) + (parts.length > 1 ? ` ${money(Math.abs(part.amount_cents))}` : "")).join(", ");

type FlowProps = { id: string; isOut: boolean; now?: Flow; next?: string; unsure?: boolean };

/** `now` is left out, since the row is that already. */
export function FlowButtons({ id, isOut, now, next, unsure }: FlowProps): Html {
  const answers = { ...flowAnswers(isOut), ...(unsure && { unsorted: "I do not know yet" }) };
  return (
    <Call to={target(reclassifyRow, { id })} next={next} done="The row is sorted." undoable>
      {Object.entries(answers).map(
        ([flow, answer]) =>
          flow !== now && (
            <Submit
              name={fieldOf(reclassifyRow, "flow")}
              value={flow}
              data-done={flow === "unsorted" ? "The row is in no total now." : undefined}
            >
              {answer}
            </Submit>
          ),
      )}
    </Call>
  );
}

export const CandidateSearch = ({ at, words, list }: { at: string; words: string; list?: string }): Html => (
  <Filter at={at} button="Search">
    {list && <input type="hidden" name="list" value={list} />}
    <Input label="Search by name or amount" type="search" name="q" value={words} data-key="/" />
  </Filter>
);

export const KINDS: Record<AccountKind, string> = {
  checking: "Checking",
  savings: "Savings",
  card: "Credit card",
  wallet: "Wallet or processor",
  cash: "Petty cash",
  person: "Owed to a person",
};

const isDebt = (kind: AccountKind): boolean => kind === "card" || kind === "person";

export const balanceInWords = (cents: number, kind: AccountKind, currency?: string): string =>
  isDebt(kind) && cents < 0 ? `${money(-cents, currency)} owed` : money(cents, currency);

/** A debt is typed as its statement prints it, without a sign. */
export const BalanceForm = ({ account, kind, date }: { account: string; kind: AccountKind; date?: string }): Html => (
  <Call to={target(typeBalance, { id: account })} done="The balance is saved." undoable>
    <Input label="At the end of" type="date" name={fieldOf(typeBalance, "date")} value={date} required />
    <AmountInput
      label={isDebt(kind) ? "The amount owed was" : "The balance was"}
      name={fieldOf(typeBalance, isDebt(kind) ? "owed_cents" : "balance_cents")}
      required
    />
    <Submit>Save the balance</Submit>
  </Call>
);
