import { z } from "zod";
import type { Fund } from "../../../../src/shared/books/contracts/income.ts";
import { addFund, editFund, listFunds, removeFund } from "../../../../src/shared/books/operations/income.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { incomePage } from "../frame.tsx";
import { Badge, Card, Dialog, type Html, Name, Table } from "../parts/blocks.tsx";
import { Action, AmountInput, Call, fieldOf, Input, Select, Submit } from "../parts/forms.tsx";
import { money } from "../parts/words.ts";

const AT = "/funds";

const Fields = ({ fund }: { fund?: Fund }): Html => (
  <>
    <Input label="Name" name={fieldOf(editFund, "name")} value={fund?.name} required />
    <Select
      label="It is"
      name={fieldOf(editFund, "kind")}
      choices={{ fund: "A fund", program: "A program" }}
      value={fund?.kind}
    />
    <Select
      label="Its money is"
      name={fieldOf(editFund, "restricted")}
      choices={{ false: "Unrestricted", true: "Restricted by its givers" }}
      value={String(fund?.restricted ?? false)}
      data-as="json"
    />
    <AmountInput
      label="Opening balance"
      name={fieldOf(editFund, "opening_cents")}
      cents={fund?.opening_cents}
      data-empty="0"
    />
  </>
);

incomePage(
  "Funds and programs",
  { path: AT, summary: "The funds and programs, with their balances", input: { edit: z.string().optional() } },
  async ({ read, href, may }, { edit }) => {
    const { items } = await read(listFunds, { limit: 1_000 });
    const edited = items.find(({ key }) => key === edit);
    const close = href(AT);
    return [
      <Card>
        <Table
          label="Funds and programs"
          columns={[
            "Name",
            ["Opening", "figure roomy"],
            ["Income", "figure"],
            ["Expenses", "figure"],
            ["Balance", "figure"],
          ]}
          empty="No fund yet. Add one to keep track of money that is set aside for a purpose."
        >
          {items.map((fund) => (
            <tr>
              <td>
                <Name to={may(editFund) && href(AT, { edit: fund.key })}>{fund.name}</Name>{" "}
                {fund.kind === "program" && <Badge>Program</Badge>} {fund.restricted && <Badge>Restricted</Badge>}
              </td>
              <td class="figure roomy">{money(fund.opening_cents)}</td>
              <td class="figure">
                <a href={href("/income", { fund: fund.key })}>{money(fund.income_cents)}</a>
              </td>
              <td class="figure">
                <a href={href("/expenses", { fund: fund.key, month: "all" })}>{money(fund.expense_cents)}</a>
              </td>
              <td class="figure">{money(fund.balance_cents, fund.currency)}</td>
            </tr>
          ))}
        </Table>
      </Card>,
      may(addFund) && (
        <Card title="Add a fund or a program">
          <Call to={addFund} done="It is added." undoable>
            <Fields />
            <Submit>Add it</Submit>
          </Call>
        </Card>
      ),
      edited && may(editFund) && (
        <Dialog title={edited.name} close={close}>
          <Call to={target(editFund, { id: edited.key })} next={close} done="It is changed." undoable>
            <Fields fund={edited} />
            <Submit class="primary">Save</Submit>
          </Call>
          <Action
            to={target(removeFund, { id: edited.key })}
            next={close}
            label="Delete it"
            done="It is deleted."
            look="quiet danger"
            undoable
          />
        </Dialog>
      ),
    ];
  },
);
