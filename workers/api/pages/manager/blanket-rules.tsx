import type { BlanketRule } from "../../../../src/shared/agents/manager/contracts/actions.ts";
import { addBlanketRule, revokeBlanketRule } from "../../../../src/shared/agents/manager/operations.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Directory } from "../../../../src/shared/finance/contracts/directory.ts";
import { Badge, Card, Table } from "../parts/blocks.tsx";
import { AmountInput, Call, CategorySelect, fieldOf, Input, Select, Submit, VendorInput } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { categoryName, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

function termsOf(rule: BlanketRule, { vendors, categories, settings }: Directory): string {
  const vendor = vendors.find(({ vendor_key }) => vendor_key === rule.vendor)?.name ?? rule.vendor ?? "Any vendor";
  const category = rule.category ? categoryName(categories, rule.category) : "any category";
  const limits = `up to ${money(rule.max_amount_cents, settings.currency)}, at least ${Math.round(rule.min_confidence * 100)}% sure`;
  return `${vendor} in ${category}, ${limits}${rule.recategorise ? "" : ", if uncategorised"}`;
}

export function BlanketRules({ rules, directory }: { rules: BlanketRule[]; directory: Directory }): Html {
  const { entity } = useVisit();
  return (
    <Card title="Blanket rules">
      <p class="faint">While the agent is live, a new suggestion that fits a rule is posted without waiting.</p>
      <Table label="Rules written" columns={["Name", "Approves", "Standing"]} empty="None. A person decides each one.">
        {rules.map((rule) => (
          <tr>
            <td>{rule.name}</td>
            <td>{termsOf(rule, directory)}</td>
            <td>
              <div class="row">
                {rule.revoked_at ? <Badge>Revoked</Badge> : <Badge tone="good">In force</Badge>}
                {!rule.revoked_at && (
                  <Call to={target(revokeBlanketRule, { id: rule.id })} done="Revoked.">
                    <Submit class="quiet danger">Revoke</Submit>
                  </Call>
                )}
              </div>
            </td>
          </tr>
        ))}
      </Table>
      <Call to={addBlanketRule} done="The rule is in force.">
        <input type="hidden" name={fieldOf(addBlanketRule, "entity")} value={entity} />
        <Input label="Name" name={fieldOf(addBlanketRule, "name")} required maxlength={200} />
        <VendorInput
          label="Vendor"
          name={fieldOf(addBlanketRule, "vendor")}
          placeholder="Any"
          vendors={directory.vendors}
        />
        <CategorySelect
          label="Category"
          name={fieldOf(addBlanketRule, "category")}
          categories={directory.categories}
          none="Any"
        />
        <AmountInput label="Largest amount" name={fieldOf(addBlanketRule, "max_amount_cents")} required />
        <Input
          label="Least confidence, %"
          name={fieldOf(addBlanketRule, "min_confidence")}
          type="number"
          min={0}
          max={100}
          value={90}
          data-as="percent"
          required
        />
        <Select
          label="May recategorise"
          name={fieldOf(addBlanketRule, "recategorise")}
          data-as="json"
          choices={{ false: "No", true: "Yes" }}
        />
        <Submit>Add the rule</Submit>
      </Call>
    </Card>
  );
}
