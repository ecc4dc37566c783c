import {
  type Expense,
  ReferenceField,
  type SupportingDocument,
} from "../../../../src/shared/books/contracts/expenses.ts";
import {
  addExpense,
  editExpense,
  itemiseExpense,
  unitemiseExpense,
} from "../../../../src/shared/books/operations/expenses.ts";
import { formatCents } from "../../../../src/shared/core/money.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { fileKey } from "../../../../src/shared/documents/contracts/documents.ts";
import type { Directory } from "../../../../src/shared/finance/contracts/directory.ts";
import { differenceNotes } from "../manager/actions.tsx";
import { Dialog, LinkButton } from "../parts/blocks.tsx";
import {
  AmountInput,
  Call,
  CategorySelect,
  fieldOf,
  Input,
  replied,
  Submit,
  SubmitRow,
  VendorInput,
} from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { RunningSum } from "../parts/money.tsx";
import { categoryName, day, inWords, money } from "../parts/words.ts";
import { accountsOf, type Visit } from "../visit.ts";
import { Payments, Standing } from "./expense-payments.tsx";
import { HistoryList } from "./history.tsx";

const ACTIONS: Record<ReferenceField, string> = {
  receipt_url: "View Receipt",
  document_url: "View Source Document",
  scanned_statement_url: "View Scanned Statement",
  moms_ledger: "View Mom's Ledger",
};
const SPARE_LINES = 3;
const DOCUMENTS_SHOWN = 20;

type Props = { expense: Expense; directory: Directory; close: string };

/** An action is offered only for a document whose file is really there. */
async function resolving({ services }: Visit, { documents }: Expense): Promise<SupportingDocument[]> {
  const shown = documents.slice(0, DOCUMENTS_SHOWN);
  const stored = await services.documents.stored(shown.map(({ document_id }) => document_id));
  const there = await Promise.all(
    stored.map(async ({ id, sha256 }) => ((await services.files.has(fileKey(sha256))) ? id : null)),
  );
  return shown.filter(({ document_id }) => there.includes(document_id));
}

const Details = ({ expense, directory, close }: Props): Html => (
  <details>
    <summary>Change the vendor, date or amount</summary>
    <Call to={target(editExpense, { id: expense.id })} next={close} done="The expense is changed." undoable>
      <VendorInput
        label="Vendor"
        name={fieldOf(editExpense, "vendor")}
        value={expense.vendor ?? ""}
        data-was={expense.vendor ?? ""}
        vendors={directory.vendors}
      />
      <Input
        label="Date"
        type="date"
        name={fieldOf(editExpense, "date")}
        value={expense.date}
        data-was={expense.date}
      />
      <AmountInput
        label="Amount"
        name={fieldOf(editExpense, "amount_cents")}
        cents={expense.amount_cents}
        data-was={formatCents(expense.amount_cents)}
      />
      <Submit>Save</Submit>
    </Call>
  </details>
);

function Itemising({ expense, lines, directory, close }: Props & { lines: Expense[] }): Html {
  const rows = [...lines, ...Array<undefined>(SPARE_LINES).fill(undefined)];
  return (
    <details open={lines.length > 0}>
      <summary>Itemise</summary>
      <Call
        to={target(itemiseExpense, { id: expense.id })}
        next={close}
        done="The expense is itemised."
        undoable
        class="stack"
      >
        {rows.map((line, place) => (
          <div class="row ends">
            <Input
              label={`Line ${place + 1}`}
              name={fieldOf(itemiseExpense, `line_items.${place}.description`)}
              value={line?.description}
            />
            <CategorySelect
              label="Category"
              name={fieldOf(itemiseExpense, `line_items.${place}.category`)}
              categories={directory.categories}
              value={line?.category}
            />
            <AmountInput
              label="Amount"
              name={fieldOf(itemiseExpense, `line_items.${place}.amount_cents`)}
              cents={line?.amount_cents}
            />
          </div>
        ))}
        <RunningSum total={expense.amount_cents} />
        <SubmitRow>Save the lines</SubmitRow>
      </Call>
      {lines.length > 0 && (
        <Call to={target(unitemiseExpense, { id: expense.id })} next={close} done="The lines are gone." undoable>
          <Submit class="quiet danger">Remove the lines</Submit>
        </Call>
      )}
    </details>
  );
}

export async function expenseDialog(visit: Visit, props: Props): Promise<Html> {
  const { books, href, may } = visit;
  const { expense, directory, close } = props;
  const [payment] = expense.payments;
  const [documents, history, lines, accounts, row, differences] = await Promise.all([
    resolving(visit, expense),
    books.history({ limit: 10, expense_id: expense.id }),
    books.lineItems(expense.id),
    accountsOf(visit),
    payment && books.row(payment.row_id),
    differenceNotes(visit, expense.id),
  ]);
  const labelOf = ({ url, kind }: SupportingDocument): string => {
    const field = ReferenceField.options.find((each) => expense[each] === url);
    return field ? ACTIONS[field] : `Also: ${inWords(kind).toLowerCase()}`;
  };
  const editable = may(editExpense);
  return (
    <Dialog title="Set Category" close={close}>
      <div class="heading">
        <p>
          <strong>{expense.description}</strong>
          <br />
          <span class="faint">
            {day(expense.date)} · {categoryName(directory.categories, expense.category)}
          </span>
        </p>
        <strong class="figure">{money(expense.amount_cents, expense.currency)}</strong>
      </div>
      {differences}
      {expense.voided && <p class="note doubt">This expense is voided, and counts in no total.</p>}
      <Call to={target(editExpense, { id: expense.id })} next={close} done="The category is set." undoable>
        <CategorySelect
          label="Category"
          name={fieldOf(editExpense, "category")}
          categories={directory.categories}
          value={expense.category}
          required
          autofocus
        />
        <Submit class="primary">Set category</Submit>
      </Call>
      <div class="row">
        {documents.map((document) => (
          <LinkButton to={href(`/documents/${document.document_id}`, { expense: expense.id })}>
            {labelOf(document)}
          </LinkButton>
        ))}
        {expense.documents.length === 0 && <p class="faint">It has no supporting document yet.</p>}
      </div>
      {documents.length < Math.min(expense.documents.length, DOCUMENTS_SHOWN) && (
        <p class="note bad">The file of one of its documents is missing from storage. Upload it again to restore it.</p>
      )}
      <Payments expense={expense} accounts={accounts} />
      {editable && [
        <Details {...props} />,
        <Itemising {...props} lines={lines} />,
        <Standing expense={expense} accounts={accounts} close={close} isWholeRow={row?.parts.length === 1} />,
      ]}
      <details>
        <summary>History and undo</summary>
        <HistoryList entries={history.items} />
      </details>
    </Dialog>
  );
}

export const EntryDialog = ({ directory, close, today }: Omit<Props, "expense"> & { today: string }): Html => (
  <Dialog title="Add an expense" close={close}>
    <Call
      to={addExpense}
      next={`${close}${close.includes("?") ? "&" : "?"}shown=${replied(addExpense, "id")}`}
      done="The expense is added."
      undoable
      class="stack"
    >
      <VendorInput label="Vendor" name={fieldOf(addExpense, "vendor")} required autofocus vendors={directory.vendors} />
      <div class="row ends">
        <Input label="Date" type="date" name={fieldOf(addExpense, "date")} value={today} required />
        <AmountInput
          label={`Amount, in ${directory.settings.currency}`}
          name={fieldOf(addExpense, "amount_cents")}
          required
        />
      </div>
      <CategorySelect
        label="Category"
        name={fieldOf(addExpense, "category")}
        categories={directory.categories}
        none="The vendor's usual one"
      />
      <Input label="Description" name={fieldOf(addExpense, "description")} />
      <SubmitRow class="primary">Add it</SubmitRow>
    </Call>
  </Dialog>
);
