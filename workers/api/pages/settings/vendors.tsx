import { z } from "zod";
import { addVendor, editVendor, mergeVendors } from "../../../../src/shared/books/operations/directory.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import type { Directory, Vendor } from "../../../../src/shared/finance/contracts/directory.ts";
import { page } from "../frame.tsx";
import { Card, Dialog, Pager, Table } from "../parts/blocks.tsx";
import { Call, CategorySelect, Field, fieldOf, Submit, VendorNames } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { categoryName } from "../parts/words.ts";
import { settingsSection } from "./section.tsx";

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
        <Field label="Name">
          <input name={fieldOf(editVendor, "name")} value={name} data-was={name} required autofocus />
        </Field>
        <Field label="Its usual category">
          <CategorySelect
            name={fieldOf(editVendor, "category")}
            categories={directory.categories}
            value={category}
            data-was={category ?? ""}
            data-empty="null"
          />
        </Field>
        <Field label="Add another name that it goes by">
          <input name={fieldOf(editVendor, "add_aliases")} data-as="each" />
        </Field>
        {aliases.map((alias) => (
          <label>
            <input type="checkbox" name={fieldOf(editVendor, "remove_aliases")} value={alias} data-as="each" /> Forget “
            {alias}”
          </label>
        ))}
        <div class="row">
          <Submit class="primary">Save</Submit>
        </div>
      </Call>
      <details>
        <summary>Merge it into another vendor</summary>
        <Call to={target(mergeVendors, { id: vendor_key })} next={close} done="The vendors are merged." undoable>
          <Field label="The vendor that stays">
            <input name={fieldOf(mergeVendors, "into")} list="vendors" autocomplete="off" required />
          </Field>
          <VendorNames vendors={directory.vendors.filter((other) => other !== vendor)} />
          <Submit>Merge</Submit>
        </Call>
      </details>
    </Dialog>
  );
}

const input = { q: z.string().max(200).optional(), cursor: PageQuery.shape.cursor, edit: z.string().optional() };

page({ path: AT, summary: "The vendors", input }, async (visit, { edit, ...query }) => {
  const { books, href, may, entity } = visit;
  const directory = await books.directory();
  const wanted = query.q?.toLowerCase() ?? "";
  const found = directory.vendors
    .filter(({ name, aliases }) => [name, ...aliases].some((text) => text.toLowerCase().includes(wanted)))
    .sort((a, b) => a.name.localeCompare(b.name));
  const start = Number(query.cursor ?? 0);
  const edited = directory.vendors.find(({ vendor_key }) => vendor_key === edit);
  const editable = may(addVendor);
  return settingsSection(visit, "Vendors", [
    <Card>
      <form class="row ends" action={AT}>
        <input type="hidden" name="entity" value={entity} />
        <Field label="Search">
          <input type="search" name="q" value={query.q} data-key="/" />
        </Field>
        <Submit>Search</Submit>
      </form>
      <Table
        label="Vendors"
        columns={["Vendor", "Usual category", ["Also called", "roomy"], "Expenses"]}
        empty={wanted ? "No vendor matches." : "No vendor yet. Each is learned when you name it in Review."}
      >
        {found.slice(start, start + SHOWN).map(({ vendor_key, name, aliases, category }) => (
          <tr>
            <td>
              {editable ? (
                <a class="name" href={href(AT, { ...query, edit: vendor_key })}>
                  {name}
                </a>
              ) : (
                name
              )}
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
      <Pager at={AT} query={query} next={found.length > start + SHOWN ? String(start + SHOWN) : null} />
    </Card>,
    editable && (
      <Card title="Add a vendor">
        <Call to={addVendor} done="The vendor is added." undoable>
          <Field label="Name">
            <input name={fieldOf(addVendor, "name")} required />
          </Field>
          <Field label="Its usual category">
            <CategorySelect name={fieldOf(addVendor, "category")} categories={directory.categories} />
          </Field>
          <Submit>Add it</Submit>
        </Call>
      </Card>
    ),
    edited && editable && <VendorDialog vendor={edited} directory={directory} close={href(AT, query)} />,
  ]);
});
