import { z } from "zod";
import type { Account, Days } from "../../../../src/shared/books/contracts/accounts.ts";
import {
  addAccount,
  editAccount,
  listAccounts,
  mergeAccounts,
  moveStatement,
  typeBalance,
} from "../../../../src/shared/books/operations/accounts.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { page } from "../frame.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Dialog, Heading, Name, Table } from "../parts/blocks.tsx";
import { BalanceForm, balanceInWords, KINDS } from "../parts/books.tsx";
import { Call, fieldOf, Input, Select, Submit } from "../parts/forms.tsx";
import { day } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

const AT = "/accounts";
const SHOWN = 1_000;

const span = ({ from, to }: Days): string => `${day(from)} to ${day(to)}`;

function Changes({ account, others }: { account: Account; others: Account[] }): Html {
  const { key, name, kind } = account;
  const close = useVisit().href(AT);
  const statements = others.flatMap((other) =>
    other.statements.map((each) => [each.document_id, `${other.name}, ${span(each)}`]),
  );
  return (
    <>
      <Call to={target(editAccount, { id: key })} next={close} done="The account is changed." undoable>
        <Input label="Name" name={fieldOf(editAccount, "name")} value={name} data-was={name} required />
        <Select label="Kind" name={fieldOf(editAccount, "kind")} choices={KINDS} value={kind} data-was={kind} />
        <Submit class="primary">Save</Submit>
      </Call>
      <details>
        <summary>Type a balance</summary>
        <BalanceForm account={key} kind={kind} />
      </details>
      {others.length > 0 && (
        <details>
          <summary>It is the same as another account</summary>
          <Call to={target(mergeAccounts, { id: key })} next={close} done="The accounts are merged." undoable>
            <Select
              label="The account that stays"
              name={fieldOf(mergeAccounts, "into")}
              choices={Object.fromEntries(others.map((other) => [other.key, other.name]))}
            />
            <Submit>Merge</Submit>
          </Call>
        </details>
      )}
      {statements.length > 0 && (
        <details>
          <summary>One of its statements is under another account</summary>
          <Call to={target(moveStatement, { id: key })} done="The statement is moved." undoable>
            <Select
              label="The statement"
              name={fieldOf(moveStatement, "document_id")}
              choices={Object.fromEntries(statements)}
            />
            <Submit>Move it here</Submit>
          </Call>
        </details>
      )}
    </>
  );
}

function AccountDialog({ account, others }: { account: Account; others: Account[] }): Html {
  const { href, may } = useVisit();
  const { key, name, statements, typed_balances } = account;
  return (
    <Dialog title={name} close={href(AT)}>
      {may(addAccount) && <Changes account={account} others={others} />}
      <ul class="plain stack">
        {statements.map((statement) => (
          <li>
            <a href={href(`/documents/${statement.document_id}`)}>Statement of {span(statement)}</a>
          </li>
        ))}
        {typed_balances.map(({ date, balance_cents }) => (
          <li class="row">
            Typed for {day(date)}: {balanceInWords(balance_cents, account.kind, account.currency)}
            <Call to={target(typeBalance, { id: key })} done="The balance is forgotten." undoable>
              <input type="hidden" name={fieldOf(typeBalance, "date")} value={date} />
              <input type="hidden" name={fieldOf(typeBalance, "balance_cents")} value="" data-empty="null" />
              <Submit class="quiet">Forget it</Submit>
            </Call>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

page(
  { path: AT, summary: "The accounts, their balances and the periods covered", input: { open: z.string().optional() } },
  async ({ read, href, may }, { open }) => {
    const { items } = await read(listAccounts, { limit: SHOWN });
    const opened = items.find(({ key }) => key === open);
    const body = (
      <>
        <Heading
          title="Accounts"
          about="Each statement goes to the account that it names or continues. Open one to rename or merge it."
        />
        <Card>
          <Table
            label="Accounts"
            columns={["Account, and what its statements cover", ["Balance", "figure"]]}
            empty="No account yet. Each comes with its first statement."
          >
            {items.map((account) => (
              <tr>
                <td>
                  <Name to={href(AT, { open: account.key })}>{account.name}</Name>
                  <div class="faint small">{KINDS[account.kind]}</div>
                  {account.periods.map((period) => (
                    <div class="small">{span(period)}</div>
                  ))}
                </td>
                <td class="figure">
                  {account.balance_cents === null ? (
                    <span class="faint">Not known</span>
                  ) : (
                    balanceInWords(account.balance_cents, account.kind, account.currency)
                  )}
                  {account.balance_on && <div class="faint small">on {day(account.balance_on)}</div>}
                </td>
              </tr>
            ))}
          </Table>
        </Card>
        {may(addAccount) && (
          <Card title="Add an account">
            <p class="faint">
              For petty cash, or a person who pays with her own money. Name it when you mark an expense as paid.
            </p>
            <Call to={addAccount} done="The account is added." undoable>
              <Input label="Name" name={fieldOf(addAccount, "name")} required />
              <Select label="Kind" name={fieldOf(addAccount, "kind")} choices={KINDS} value="cash" />
              <Submit>Add it</Submit>
            </Call>
          </Card>
        )}
        {opened && <AccountDialog account={opened} others={items.filter((other) => other !== opened)} />}
      </>
    );
    return { title: "Accounts", section: "Accounts", body };
  },
);
