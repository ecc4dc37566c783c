import type { Child } from "hono/jsx";
import { z } from "zod";
import type { Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import { pathOf } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { QUICKBOOKS_PAGE as AT, type Connection } from "../../../../src/shared/quickbooks/contracts/quickbooks.ts";
import {
  beginAuthorisation,
  disconnect,
  finishAuthorisation,
  getConnection,
  listExpenseMappings,
  openAuthorisation,
  refreshExtracts,
} from "../../../../src/shared/quickbooks/operations.ts";
import { managerPage } from "../frame.tsx";
import { Badge, Card, Dialog, Facts, Pager, Tabs, type Tone } from "../parts/blocks.tsx";
import { Action, Call, fieldOf, Input, replied, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { count, day, inWords, moment, money } from "../parts/words.ts";
import type { Visit } from "../visit.ts";
import { unsentNote } from "./actions.tsx";
import { AcceptOffers, CategoryForm, CategoryTable, ExpenseForms, ExpenseTable } from "./quickbooks-mappings.tsx";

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
