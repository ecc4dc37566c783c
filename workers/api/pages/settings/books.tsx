import { DEFAULT_ENTITY } from "../../../../src/shared/books/contracts/entities.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { changeSettings, deleteEntity, putEntity } from "../../../../src/shared/documents/operations/entities.ts";
import { page } from "../frame.tsx";
import { Card, Facts } from "../parts/blocks.tsx";
import { Call, Field, fieldOf, Select, Submit } from "../parts/forms.tsx";
import { settingsSection } from "./section.tsx";

const ORDERS = {
  "": "Not set: as your documents show, and it asks when they do not",
  MDY: "Month first: 03/04 is March 4",
  DMY: "Day first: 03/04 is 3 April",
};

page({ path: "/settings", summary: "The date order and currency", input: {} }, async (visit) => {
  const { date_order, currency } = await visit.books.settings();
  return settingsSection(visit, "Books", [
    <Card title="Dates and currency">
      <p class="faint">
        Both are used only where a document does not settle it. Held documents are read again after a change.
      </p>
      {!visit.may(changeSettings) && <Facts facts={{ "Date order": ORDERS[date_order ?? ""], Currency: currency }} />}
      <Call to={changeSettings} done="Saved.">
        <Field label="Date order">
          <Select name={fieldOf(changeSettings, "date_order")} choices={ORDERS} value={date_order} data-empty="null" />
        </Field>
        <Field label="Currency, as a three-letter code">
          <input name={fieldOf(changeSettings, "currency")} value={currency} maxlength={3} required />
        </Field>
        <Submit class="primary">Save</Submit>
      </Call>
    </Card>,
    visit.may(putEntity) && (
      <Card title="Another set of books">
        <p class="faint">Each entity has its own expenses, vendors, categories and settings.</p>
        <Call to={putEntity} done="Added. Choose it at the top of the menu.">
          <Field label="Name">
            <input name={fieldOf(putEntity, "name")} required />
          </Field>
          <Field label="A short key, such as thrift-shop">
            <input name={fieldOf(putEntity, "key")} required />
          </Field>
          <Submit>Add it</Submit>
        </Call>
      </Card>
    ),
    visit.entity !== DEFAULT_ENTITY && visit.may(putEntity) && (
      <Card title="Made by mistake?">
        <p class="faint">
          Books can be deleted while they hold no expense, bank row or document, other than voided ones.
        </p>
        <Call
          to={target(deleteEntity, { key: visit.entity })}
          sure="Delete these books for good?"
          next="/"
          done="Deleted."
        >
          <Submit>Delete these books</Submit>
        </Call>
      </Card>
    ),
  ]);
});
