import type { AccountKind } from "../../../../src/shared/books/contracts/accounts.ts";
import { typeBalance } from "../../../../src/shared/books/operations/accounts.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { AmountInput, Call, fieldOf, Input, Submit } from "./forms.tsx";
import type { Html } from "./html.ts";
import { money } from "./words.ts";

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
