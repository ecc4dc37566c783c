import {
  canBeAbandoned,
  differs,
  isUnsent,
  stateInWords,
} from "../../../../src/shared/agents/manager/actions/state.ts";
import {
  ActionQuery,
  type BlanketRule,
  basisInWords,
  type StoredAction,
} from "../../../../src/shared/agents/manager/contracts/actions.ts";
import {
  abandonAction,
  addBlanketRule,
  approveAction,
  rejectAction,
  retryAction,
  reverseAction,
  revokeBlanketRule,
} from "../../../../src/shared/agents/manager/operations.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { forPage } from "../../../../src/shared/core/plain.ts";
import type { Directory } from "../../../../src/shared/finance/contracts/directory.ts";
import { managerPage } from "../frame.tsx";
import { Badge, Card, Empty, type Html, Live, Pager, Table, type Tone } from "../parts/blocks.tsx";
import {
  Action,
  AmountInput,
  Call,
  CategorySelect,
  fieldOf,
  Input,
  Select,
  Submit,
  VendorInput,
} from "../parts/forms.tsx";
import { categoryName, count, moment, money } from "../parts/words.ts";
import { useVisit, type Visit } from "../visit.ts";

function termsOf(rule: BlanketRule, { vendors, categories, settings }: Directory): string {
  const vendor = vendors.find(({ vendor_key }) => vendor_key === rule.vendor)?.name ?? rule.vendor ?? "Any vendor";
  const category = rule.category ? categoryName(categories, rule.category) : "any category";
  const limits = `up to ${money(rule.max_amount_cents, settings.currency)}, at least ${Math.round(rule.min_confidence * 100)}% sure`;
  return `${vendor} in ${category}, ${limits}${rule.recategorise ? "" : ", if uncategorised"}`;
}

function BlanketRules({ rules, directory }: { rules: BlanketRule[]; directory: Directory }): Html {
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

const AT = "/manager/actions";
const SHOWN = 50;

function standingOf(action: StoredAction): [Tone, string] {
  const { status, books, quickbooks, blocked, reversed_at, owed, posting } = action;
  if (differs(action) && (blocked || !owed)) return ["bad", "QuickBooks differs"];
  if (blocked) return ["bad", "Blocked"];
  if (reversed_at) return owed ? ["busy", "Being reversed"] : ["", "Reversed"];
  if (status === "rejected") return ["", "Rejected"];
  if (status !== "done") return status === "pending" ? ["doubt", "Pending"] : ["busy", "Approved"];
  if (!posting) return ["good", "On record"];
  if (books === "changed" || books === "superseded") return ["", "Changed since"];
  return quickbooks === "posted" ? ["good", "Posted"] : ["", "In the books only"];
}

function Choices({ action }: { action: StoredAction }): Html {
  const { id, status, owed, blocked, reversed_at, posting } = action;
  return (
    <div class="row ends">
      {status === "pending" && [
        <Action to={target(approveAction, { id })} done="Approved." label="Approve" look="primary" />,
        <Call to={target(rejectAction, { id })} done="Rejected.">
          <input
            name={fieldOf(rejectAction, "reason")}
            maxlength={1_000}
            aria-label="Why it is rejected"
            placeholder="Why not (optional)"
          />
          <Submit>Reject</Submit>
        </Call>,
      ]}
      {owed && blocked && <Action to={target(retryAction, { id })} done="Tried again." label="Retry" />}
      {isUnsent(action) && (
        <Action to={target(retryAction, { id })} done="It is queued for QuickBooks." label="Send to QuickBooks" />
      )}
      {canBeAbandoned(action) && (
        <Call to={target(abandonAction, { id })} done="Abandoned." sure="Stop trying, and leave QuickBooks as it is?">
          <Submit class="danger">Abandon</Submit>
        </Call>
      )}
      {(status === "approved" || status === "done") && !reversed_at && (
        <Action
          to={target(reverseAction, { id })}
          done="Reversed."
          sure={posting ? "Put back what it changed?" : "Strike it out?"}
          label="Reverse"
          look="danger"
        />
      )}
    </div>
  );
}

function Suggestion({ action }: { action: StoredAction }): Html {
  const { href } = useVisit();
  const { summary, input, posting, reason, blocked, decided_by, decided_at, reversed_by, reversed_at } = action;
  const [tone, standing] = standingOf(action);
  const basis = basisInWords(action);
  const story = [
    `Suggested by ${action.prepared_by} on ${moment(action.created_at)}.`,
    decided_at && `Decided by ${decided_by} on ${moment(decided_at)}.`,
    reversed_at && `Reversed by ${reversed_by} on ${moment(reversed_at)}.`,
  ];
  return (
    <li class="stack" data-busy={tone === "busy" ? "" : undefined}>
      <p>
        <Badge tone={tone}>{standing}</Badge> <strong>{summary}</strong>
      </p>
      <p>{stateInWords(action)}</p>
      {basis && <p>{basis}</p>}
      {posting && (
        <p>
          The agent is {Math.round(posting.confidence * 100)}% sure, and says: <q>{String(input.reasoning)}</q>
        </p>
      )}
      {reason && <p class={blocked ? "note bad" : "note"}>{forPage(reason)}</p>}
      <p class="faint small">
        {story.filter(Boolean).join(" ")}{" "}
        {posting?.in_books && (
          <a href={href("/expenses", { entity: posting.entity, expense: posting.txn_id })}>See the expense</a>
        )}
      </p>
      <Choices action={action} />
    </li>
  );
}

const Listing = ({ actions, empty }: { actions: StoredAction[]; empty: string }): Html =>
  actions.length === 0 ? (
    <Empty>{empty}</Empty>
  ) : (
    <ul class="plain stack ruled">
      {actions.map((action) => (
        <Suggestion action={action} />
      ))}
    </ul>
  );

export function ActionsLine({ pending, blocked }: { pending: number; blocked: number }): Html | null {
  const { href } = useVisit();
  if (pending + blocked === 0) return null;
  const parts = [pending && `${count(pending, "suggestion")} to decide`, blocked && count(blocked, "blocked action")];
  return (
    <p class="note">
      The manager has <a href={href(AT)}>{parts.filter(Boolean).join(" and ")}</a>.
    </p>
  );
}

/** For an expense's own page, where the undo or the edit was made. */
export async function differenceNotes({ services, entity, href }: Visit, txn_id: string): Promise<Html[]> {
  const { items } = await services.actions.list({ entity, txn_id, limit: SHOWN });
  return items.filter(differs).map((action) => (
    <p class="note bad">
      This expense and its purchase in QuickBooks differ. {action.reason} <a href={href(AT)}>See the action</a>
    </p>
  ));
}

/** For the QuickBooks page, once there is a company to send them to. */
export async function unsentNote({ services, entity, href }: Visit): Promise<Html | null> {
  const query = { books: "posted", quickbooks: "not_connected" } as const;
  const { items } = await services.actions.list({ ...query, entity, limit: 1 });
  if (items.length === 0) return null;
  return (
    <p class="note">
      Categories that were approved before connecting are in the books only. <a href={href(AT, query)}>Send them</a>
    </p>
  );
}

const input = ActionQuery.pick({ cursor: true, books: true, quickbooks: true }).shape;

managerPage(
  "Actions",
  { path: AT, summary: "What the managers have suggested, and the blanket rules", input },
  async (visit, query) => {
    const { actions } = visit.services;
    const [pending, owed, past, waiting, rules, directory] = await Promise.all([
      actions.list({ status: "pending", limit: SHOWN }),
      actions.owed(),
      actions.list({ ...query, limit: SHOWN, settled: true }),
      actions.waiting(),
      actions.rules({ revoked: true }),
      visit.books.directory(),
    ]);
    const more = waiting.pending.count - pending.items.length;
    return [
      <Live id="open">
        <Card title="To decide">
          <Listing actions={pending.items} empty="No suggestion waits." />
          {more > 0 && <p class="faint">{more} more will come up as these are decided.</p>}
        </Card>
        {owed.length > 0 && (
          <Card title="Not finished">
            <Listing actions={owed} empty="" />
          </Card>
        )}
      </Live>,
      <BlanketRules rules={rules.filter(({ entity }) => entity === visit.entity)} directory={directory} />,
      <Live id="decided">
        <Card title="Decided">
          <Listing actions={past.items} empty="Nothing has been decided yet." />
          <Pager at={AT} query={query} next={past.next_cursor} />
        </Card>
      </Live>,
    ];
  },
);
