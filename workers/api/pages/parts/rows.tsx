import type { Account } from "../../../../src/shared/books/contracts/accounts.ts";
import type { BankRow, RowPart } from "../../../../src/shared/books/contracts/expenses.ts";
import { reclassifyRow } from "../../../../src/shared/books/operations/payments.ts";
import { flowAnswers } from "../../../../src/shared/books/questions.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Flow } from "../../../../src/shared/finance/contracts/statement.ts";
import { path } from "../visit.ts";
import { Call, Filter, fieldOf, Input, Submit } from "./forms.tsx";
import type { Html } from "./html.ts";
import { day, inWords, money } from "./words.ts";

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

export const CandidateSearch = ({ at, words }: { at: string; words: string }): Html => (
  <Filter at={at} button="Search">
    <Input label="Search by name or amount" type="search" name="q" value={words} data-key="/" />
  </Filter>
);
