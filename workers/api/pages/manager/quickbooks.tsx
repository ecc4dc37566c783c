import type { Child } from "hono/jsx";
import { z } from "zod";
import type { Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import { pathOf, target } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import {
  QUICKBOOKS_PAGE as AT,
  type CategoryMapping,
  type Connection,
  type ExpenseMapping,
  type ExtractedAccount,
  type ExtractedPurchase,
} from "../../../../src/shared/quickbooks/contracts/quickbooks.ts";
import {
  beginAuthorisation,
  disconnect,
  finishAuthorisation,
  getConnection,
  listExpenseMappings,
  mapCategories,
  mapExpense,
  openAuthorisation,
  refreshExtracts,
  unmapExpense,
} from "../../../../src/shared/quickbooks/operations.ts";
import { managerPage } from "../frame.tsx";
import { Badge, Card, Dialog, Facts, type Html, Pager, Table, Tabs, type Tone } from "../parts/blocks.tsx";
import { Action, Call, Field, fieldOf, Input, replied, Select, Submit } from "../parts/forms.tsx";
import { count, day, inWords, moment, money } from "../parts/words.ts";
import { useVisit, type Visit } from "../visit.ts";
import { unsentNote } from "./actions.tsx";

const purchaseInWords = ({ id, date, amount_cents, currency, payee, account }: ExtractedPurchase): string =>
  [`No. ${id}`, day(date), amount_cents !== null && money(amount_cents, currency), payee, account ?? "split"]
    .filter(Boolean)
    .join(" · ");

function CategoryTable({ items, edit }: { items: CategoryMapping[]; edit(key: string): string }): Html {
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

function AcceptOffers({ items }: { items: CategoryMapping[] }): Html | null {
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

const CategoryForm = ({ mapping, accounts, close }: CategoryChoice): Html => (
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

function ExpenseTable({ items, edit }: { items: ExpenseMapping[]; edit(id: string): string }): Html {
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

function ExpenseForms({ mapping, close }: { mapping: ExpenseMapping; close: string }): Html {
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

const EXPENSES_SHOWN = 50;
const AUTHORISE = {
  to: beginAuthorisation,
  next: `${pathOf(openAuthorisation)}?${fieldOf(openAuthorisation, "state")}=${replied(beginAuthorisation, "id")}`,
};
const TONES: Record<Connection["status"], Tone> = {
  connected: "good",
  lapsed: "bad",
  not_connected: "",
  not_configured: "",
};

const Controls = ({ connection: { status, company } }: { connection: Connection }): Html => (
  <div class="row">
    {status === "connected" ? (
      <Action to={refreshExtracts} label="Refresh the extracts" look="primary" />
    ) : (
      <Call {...AUTHORISE}>
        <Submit class="primary">{company ? "Connect again" : "Connect to QuickBooks"}</Submit>
      </Call>
    )}
    {company && (
      <Call {...AUTHORISE} sure={`Another company drops the extracts and mappings of ${company.name}. Go on?`}>
        <input type="hidden" name={fieldOf(beginAuthorisation, "replace")} data-as="json" value="true" />
        <Submit>Connect another company</Submit>
      </Call>
    )}
    {status !== "not_connected" && (
      <Action
        to={disconnect}
        sure="Approved categories will no longer reach QuickBooks. Disconnect?"
        done="Disconnected."
        label="Disconnect"
        look="danger"
      />
    )}
  </div>
);

function ConnectionCard({ connection }: { connection: Connection }): Html {
  const { status, detail, company, refreshing, refreshed_at, refresh_problem, rows } = connection;
  const held = Object.entries(rows).map(([table, total]) => count(total, table.slice(0, -1)));
  return (
    <Card title="QuickBooks Online" actions={<Badge tone={TONES[status]}>{inWords(status)}</Badge>}>
      {company && (
        <Facts
          facts={{ Company: company.name, Extracts: held.join(", "), Read: refreshed_at && moment(refreshed_at) }}
        />
      )}
      {detail && <p>{detail}</p>}
      {refreshing && (
        <div id="refreshing" data-live="reload">
          <p data-busy>
            <Badge tone="busy">Reading the extracts</Badge>
          </p>
        </div>
      )}
      {refresh_problem && <p class="note bad">{refresh_problem}</p>}
      {status !== "not_configured" && <Controls connection={connection} />}
      {status !== "not_configured" && (
        <details>
          <summary>Intuit sent me to another site</summary>
          <Call to={finishAuthorisation} done="Connected.">
            <Input
              label="The whole address that the browser ended on"
              name={fieldOf(finishAuthorisation, "address")}
              type="url"
              autocomplete="off"
              required
            />
            <Submit>Finish connecting</Submit>
          </Call>
        </details>
      )}
    </Card>
  );
}

async function categories({ services, entity, href }: Visit, edit?: string): Promise<Child> {
  const { items, accounts } = await services.quickbooks(entity).categoryMappings();
  const edited = items.find(({ category }) => category === edit);
  return [
    <Card title="Categories" actions={<AcceptOffers items={items} />}>
      <p class="faint">
        An approved category is posted to the account that is set here. An offer counts only once it is accepted.
      </p>
      <CategoryTable items={items} edit={(key) => href(AT, { edit: key })} />
    </Card>,
    edited && (
      <Dialog title={edited.name} close={href(AT)}>
        <CategoryForm mapping={edited} accounts={accounts} close={href(AT)} />
      </Dialog>
    ),
  ];
}

const titleOf = ({ vendor, description, date, amount_cents, currency }: Expense): string =>
  [vendor ?? description, day(date), money(amount_cents, currency)].join(" · ");

async function expenses({ read, href }: Visit, edit?: string, cursor?: string): Promise<Child> {
  const { items, next_cursor } = await read(listExpenseMappings, { limit: EXPENSES_SHOWN, cursor });
  const query = { map: "expenses", cursor };
  const edited = items.find(({ expense }) => expense.id === edit);
  return [
    <Card title="Expenses">
      <p class="faint">
        An expense is matched when its date, amount and currency fit one purchase, and nothing else does.
      </p>
      <ExpenseTable items={items} edit={(id) => href(AT, { ...query, edit: id })} />
      <Pager at={AT} query={query} next={next_cursor} />
    </Card>,
    edited && (
      <Dialog title={titleOf(edited.expense)} close={href(AT, query)}>
        <ExpenseForms mapping={edited} close={href(AT, query)} />
      </Dialog>
    ),
  ];
}

const input = { map: z.literal("expenses").optional(), edit: z.string().optional(), cursor: PageQuery.shape.cursor };

managerPage(
  "QuickBooks",
  { path: AT, summary: "QuickBooks Online: the connection and the mappings", input },
  async (visit, asked) => {
    const connection = await visit.read(getConnection);
    const tabs = [
      { name: "Categories to accounts", to: visit.href(AT), current: !asked.map },
      { name: "Expenses to purchases", to: visit.href(AT, { map: "expenses" }), current: Boolean(asked.map) },
    ];
    return [
      <ConnectionCard connection={connection} />,
      connection.status === "connected" && (await unsentNote(visit)),
      connection.refreshed_at && [
        <Tabs label="Mappings" tabs={tabs} />,
        await (asked.map ? expenses : categories)(visit, asked.edit, asked.cursor),
      ],
    ];
  },
);
