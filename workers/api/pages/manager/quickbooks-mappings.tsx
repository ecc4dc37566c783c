import { target } from "../../../../src/shared/core/operation.ts";
import type {
  CategoryMapping,
  ExpenseMapping,
  ExtractedAccount,
  ExtractedPurchase,
} from "../../../../src/shared/quickbooks/contracts/quickbooks.ts";
import { mapCategories, mapExpense, unmapExpense } from "../../../../src/shared/quickbooks/operations.ts";
import { Badge, Table } from "../parts/blocks.tsx";
import { Call, Field, fieldOf, Select, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { day, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

export const purchaseInWords = ({ id, date, amount_cents, currency, payee, account }: ExtractedPurchase): string =>
  [`No. ${id}`, day(date), amount_cents !== null && money(amount_cents, currency), payee, account ?? "split"]
    .filter(Boolean)
    .join(" · ");

export function CategoryTable({ items, edit }: { items: CategoryMapping[]; edit(key: string): string }): Html {
  const editable = useVisit().may(mapCategories);
  return (
    <Table
      label="Categories and their accounts"
      columns={["Category", "Account in QuickBooks"]}
      empty="There are no categories."
    >
      {items.map(({ category, name, account, offered }) => (
        <tr>
          <td>{editable ? <a href={edit(category)}>{name}</a> : name}</td>
          <td>
            {account?.full_name ?? <span class="faint">Not mapped</span>}{" "}
            {account && !account.active && <Badge tone="bad">Inactive</Badge>}
            {!account && offered && <Badge tone="doubt">Offered: {offered.full_name}</Badge>}
          </td>
        </tr>
      ))}
    </Table>
  );
}

export function AcceptOffers({ items }: { items: CategoryMapping[] }): Html | null {
  const offers = items.flatMap(({ category, account, offered }) =>
    !account && offered ? [{ category, account_id: offered.id }] : [],
  );
  return offers.length === 0 ? null : (
    <Call to={mapCategories} done="The offered accounts are set.">
      <input type="hidden" name={fieldOf(mapCategories, "mappings")} data-as="json" value={JSON.stringify(offers)} />
      <Submit>Accept the offered accounts</Submit>
    </Call>
  );
}

type CategoryChoice = { mapping: CategoryMapping; accounts: ExtractedAccount[]; close: string };

export const CategoryForm = ({ mapping, accounts, close }: CategoryChoice): Html => (
  <Call to={mapCategories} next={close} done="The account is set.">
    <input type="hidden" name={fieldOf(mapCategories, "mappings.0.category")} value={mapping.category} />
    <Field label="Account in QuickBooks">
      <select name={fieldOf(mapCategories, "mappings.0.account_id")} data-empty="null">
        <option value="">Not mapped</option>
        {accounts.map(({ id, full_name }) => (
          <option value={id} selected={id === (mapping.account ?? mapping.offered)?.id}>
            {full_name}
          </option>
        ))}
      </select>
    </Field>
    <Submit class="primary">Save</Submit>
  </Call>
);

function Standing({ mapping: { mapped_by, purchase, candidates } }: { mapping: ExpenseMapping }): Html {
  if (!mapped_by)
    return <Badge tone="doubt">{candidates.length > 0 ? "Choose a purchase" : "No purchase found"}</Badge>;
  return (
    <>
      {purchase ? purchaseInWords(purchase) : "Not in QuickBooks"}{" "}
      <Badge tone="good">{mapped_by === "match" ? "Matched" : "Set by a person"}</Badge>
    </>
  );
}

export function ExpenseTable({ items, edit }: { items: ExpenseMapping[]; edit(id: string): string }): Html {
  const editable = useVisit().may(mapExpense);
  return (
    <Table
      label="Expenses and their purchases"
      columns={["Date", "Expense", ["Amount", "figure"], "Purchase in QuickBooks"]}
      empty="There are no expenses."
    >
      {items.map((mapping) => {
        const { id, date, vendor, description, amount_cents, currency } = mapping.expense;
        const name = vendor || description || id;
        return (
          <tr>
            <td>{day(date)}</td>
            <td>{editable ? <a href={edit(id)}>{name}</a> : name}</td>
            <td class="figure">{money(amount_cents, currency)}</td>
            <td>
              <Standing mapping={mapping} />
            </td>
          </tr>
        );
      })}
    </Table>
  );
}

export function ExpenseForms({ mapping, close }: { mapping: ExpenseMapping; close: string }): Html {
  const { expense, purchase, candidates, mapped_by } = mapping;
  const offered = [...candidates, ...(purchase ? [purchase] : [])].map((each) => [each.id, purchaseInWords(each)]);
  const saved = { next: close, done: "The mapping is saved." };
  return (
    <>
      <Call to={target(mapExpense, { id: expense.id })} {...saved}>
        <Select
          label="Purchase of the same amount"
          name={fieldOf(mapExpense, "purchase_id")}
          choices={{ ...Object.fromEntries(offered), "": "It is not in QuickBooks" }}
          value={mapped_by ? purchase?.id : candidates[0]?.id}
          data-empty="null"
        />
        <label>
          <input type="checkbox" name={fieldOf(mapExpense, "same_payee")} value="true" data-as="json" /> Its payee is
          this vendor, under another name
        </label>
        <Submit class="primary">Save</Submit>
      </Call>
      {mapped_by === "person" && (
        <Call to={target(unmapExpense, { id: expense.id })} next={close} done="The choice is withdrawn.">
          <Submit class="quiet">Withdraw this choice</Submit>
        </Call>
      )}
    </>
  );
}
