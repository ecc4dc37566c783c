import { z } from "zod";
import {
  addVendor,
  editVendor,
  mergeVendors,
  removeVendor,
} from "../../../../src/shared/books/operations/directory.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery, slicePage } from "../../../../src/shared/core/page.ts";
import type { Directory, Vendor } from "../../../../src/shared/finance/contracts/directory.ts";
import { settingsPage } from "../frame.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Dialog, Name, Pager, Table } from "../parts/blocks.tsx";
import {
  Action,
  Call,
  CategorySelect,
  Filter,
  fieldOf,
  Input,
  Submit,
  SubmitRow,
  VendorInput,
} from "../parts/forms.tsx";
import { categoryName } from "../parts/words.ts";

const AT = "/settings/vendors";
const SHOWN = 100;

function VendorDialog({ vendor, directory, close }: { vendor: Vendor; directory: Directory; close: string }): Html {
  const { vendor_key, name, aliases, category } = vendor;
  return (
    <Dialog title={name} close={close}>
      <Call
        to={target(editVendor, { id: vendor_key })}
        next={close}
        done="The vendor is changed."
        undoable
        class="stack"
      >
        <Input label="Name" name={fieldOf(editVendor, "name")} value={name} data-was={name} required autofocus />
        <CategorySelect
          label="Its usual category"
          name={fieldOf(editVendor, "category")}
          categories={directory.categories}
          value={category}
          data-was={category ?? ""}
          data-empty="null"
        />
        <Input label="Add another name that it goes by" name={fieldOf(editVendor, "add_aliases")} data-as="each" />
        {aliases.map((alias) => (
          <label>
            <input type="checkbox" name={fieldOf(editVendor, "remove_aliases")} value={alias} data-as="each" /> Forget “
            {alias}”
          </label>
        ))}
        <SubmitRow class="primary">Save</SubmitRow>
      </Call>
      <details>
        <summary>Merge it into another vendor</summary>
        <Call to={target(mergeVendors, { id: vendor_key })} next={close} done="The vendors are merged." undoable>
          <VendorInput
            label="The vendor that stays"
            name={fieldOf(mergeVendors, "into")}
            required
            vendors={directory.vendors.filter((other) => other !== vendor)}
          />
          <Submit>Merge</Submit>
        </Call>
      </details>
      <details>
        <summary>Remove it</summary>
        <p class="faint small">Only a vendor with no expenses can be removed. What you taught about it goes too.</p>
        <Action
          to={target(removeVendor, { id: vendor_key })}
          next={close}
          done="The vendor is removed."
          undoable
          label="Remove"
          look="danger"
        />
      </details>
    </Dialog>
  );
}

const input = { q: z.string().max(200).optional(), cursor: PageQuery.shape.cursor, edit: z.string().optional() };

settingsPage("Vendors", { path: AT, summary: "The vendors", input }, async (visit, { edit, ...query }) => {
  const { books, href, may } = visit;
  const [known, all] = await Promise.all([books.directory(), books.listVendors({ limit: Number.MAX_SAFE_INTEGER })]);
  const directory = { ...known, vendors: all.items };
  const wanted = query.q?.toLowerCase() ?? "";
  const found = directory.vendors
    .filter(({ name, aliases }) => [name, ...aliases].some((text) => text.toLowerCase().includes(wanted)))
    .sort((a, b) => a.name.localeCompare(b.name));
  const { items, next_cursor } = slicePage(found, { ...query, limit: SHOWN });
  const edited = directory.vendors.find(({ vendor_key }) => vendor_key === edit);
  const editable = may(addVendor);
  return [
    <Card>
      <Filter at={AT} button="Search">
        <Input label="Search" type="search" name="q" value={query.q} data-key="/" />
      </Filter>
      <Table
        label="Vendors"
        columns={["Vendor", "Usual category", ["Also called", "roomy"], "Expenses"]}
        empty={wanted ? "No vendor matches." : "No vendor yet. Each is made from the paperwork that names it."}
      >
        {items.map(({ vendor_key, name, aliases, category }) => (
          <tr>
            <td>
              <Name to={editable && href(AT, { ...query, edit: vendor_key })}>{name}</Name>
            </td>
            <td class={category ? undefined : "faint"}>{categoryName(directory.categories, category)}</td>
            <td class="roomy faint">{aliases.join(", ")}</td>
            <td>
              <a href={href("/expenses", { vendor_key })} aria-label={`Show the expenses of ${name}`}>
                Show
              </a>
            </td>
          </tr>
        ))}
      </Table>
      <Pager at={AT} query={query} next={next_cursor} />
    </Card>,
    editable && (
      <Card title="Add a vendor">
        <Call to={addVendor} done="The vendor is added." undoable>
          <input type="hidden" name={fieldOf(addVendor, "only_new")} value="true" data-as="json" />
          <Input label="Name" name={fieldOf(addVendor, "name")} required />
          <CategorySelect
            label="Its usual category"
            name={fieldOf(addVendor, "category")}
            categories={directory.categories}
          />
          <Submit>Add it</Submit>
        </Call>
      </Card>
    ),
    edited && editable && <VendorDialog vendor={edited} directory={directory} close={href(AT, query)} />,
  ];
});
