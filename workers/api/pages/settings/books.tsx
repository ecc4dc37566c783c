import { DEFAULT_ENTITY } from "../../../../src/shared/books/contracts/entities.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import {
  changeSettings,
  deleteEntity,
  getSettings,
  putEntity,
} from "../../../../src/shared/documents/operations/books.ts";
import { settingsPage } from "../frame.tsx";
import { Card, Facts } from "../parts/blocks.tsx";
import { Action, Call, fieldOf, Input, Select, Submit } from "../parts/forms.tsx";

const ORDERS = {
  "": "Not set: ask me when in doubt",
  MDY: "Month first: 03/04 is March 4",
  DMY: "Day first: 03/04 is 3 April",
};

settingsPage("Books", { path: "/settings", summary: "The date order and currency", input: {} }, async (visit) => {
  const { date_order, currency } = await visit.read(getSettings);
  const name = (await visit.services.entities.list()).find(({ key }) => key === visit.entity)?.name;
  return [
    visit.may(putEntity) && (
      <Card title="Your organisation">
        <p class="faint">Its own invoices and transfers are known by this name.</p>
        <Call to={putEntity} done="The name is saved.">
          <input type="hidden" name={fieldOf(putEntity, "key")} value={visit.entity} />
          <Input
            label="The organisation's name"
            name={fieldOf(putEntity, "name")}
            value={name === visit.entity ? "" : name}
            required
          />
          <Submit>Rename</Submit>
        </Call>
      </Card>
    ),
    <Card title="Dates and currency">
      <p class="faint">
        Both are used only where a document does not settle it. Held documents are read again after a change.
      </p>
      {!visit.may(changeSettings) && <Facts facts={{ "Date order": ORDERS[date_order ?? ""], Currency: currency }} />}
      <Call to={changeSettings} done="Saved.">
        <Select
          label="Date order"
          name={fieldOf(changeSettings, "date_order")}
          choices={ORDERS}
          value={date_order}
          data-empty="null"
        />
        <Input
          label="Currency, as a three-letter code"
          name={fieldOf(changeSettings, "currency")}
          value={currency}
          maxlength={3}
          required
        />
        <Submit class="primary">Save</Submit>
      </Call>
    </Card>,
    visit.may(putEntity) && (
      <Card title="Another set of books">
        <p class="faint">Each set has its own expenses, vendors, categories and settings.</p>
        <Call to={target(putEntity, { only_new: "true" })} done="Added. Choose it at the top of the menu.">
          <Input label="Name" name={fieldOf(putEntity, "name")} required />
          <Input label="A short key, such as thrift-shop" name={fieldOf(putEntity, "key")} required />
          <Submit>Add it</Submit>
        </Call>
      </Card>
    ),
    visit.entity !== DEFAULT_ENTITY && visit.may(putEntity) && (
      <Card title="Made by mistake?">
        <p class="faint">
          Books can be deleted while they hold no expense, bank row or document, other than voided ones.
        </p>
        <Action
          to={target(deleteEntity, { key: visit.entity })}
          sure="Delete these books for good?"
          next="/"
          done="Deleted."
          label="Delete these books"
        />
      </Card>
    ),
  ];
});
