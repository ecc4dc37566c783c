import type { Account } from "../../../../src/shared/books/contracts/accounts.ts";
import {
  type Expense,
  ReferenceField,
  type SupportingDocument,
} from "../../../../src/shared/books/contracts/expenses.ts";
import type { Fund } from "../../../../src/shared/books/contracts/income.ts";
import { editVendor } from "../../../../src/shared/books/operations/directory.ts";
import {
  addExpense,
  editExpense,
  itemiseExpense,
  unitemiseExpense,
  unvoidExpense,
  voidExpense,
} from "../../../../src/shared/books/operations/expenses.ts";
import { markExpensePaid, reclassifyRow, unmatchExpense } from "../../../../src/shared/books/operations/payments.ts";
import { formatCents } from "../../../../src/shared/core/money.ts";
import { type Target, target } from "../../../../src/shared/core/operation.ts";
import { fileKey } from "../../../../src/shared/documents/contracts/documents.ts";
import type { Directory } from "../../../../src/shared/finance/contracts/directory.ts";
import { FundSelect, fundsOf } from "../income/parts.tsx";
import { differenceNotes } from "../manager/actions.tsx";
import { Dialog, type Html, LinkButton } from "../parts/blocks.tsx";
import { Line, listOf, RunningSum, rowPage, whenAndWhere } from "../parts/books.tsx";
import {
  Action,
  AmountInput,
  Call,
  CategorySelect,
  fieldOf,
  Input,
  JustThisOnce,
  replied,
  Submit,
  SubmitRow,
  VendorInput,
} from "../parts/forms.tsx";
import { categoryName, day, inWords, money, monthName } from "../parts/words.ts";
import { accountsOf, useVisit, type Visit } from "../visit.ts";
import { HistoryList } from "./history.tsx";

/** What cash or a gift card paid. */
const unbanked = ({ amount_cents, owed_cents, payments }: Expense): number =>
  payments.reduce((rest, payment) => rest - payment.amount_cents, amount_cents - owed_cents);

export function Payments({ expense, accounts }: { expense: Expense; accounts: Account[] }): Html {
  const { href } = useVisit();
  const { id, payments, owed_cents, currency, amount_cents } = expense;
  const rest = unbanked(expense);
  return (
    <ul class="plain lines-of-money" aria-label="Payments">
      {payments.map((payment) => (
        <Line
          name={amount_cents < 0 ? "Refunded by a bank row" : "Paid by a bank row"}
          to={href(rowPage(payment.row_id))}
          cents={payment.amount_cents}
          currency={currency}
          actions={
            payments.length > 1 && (
              <Call to={target(unmatchExpense, { id })} done="The payment is an expense of its own." undoable>
                <Submit name={fieldOf(unmatchExpense, "row_id")} value={payment.row_id} class="quiet">
                  It did not pay for this
                </Submit>
              </Call>
            )
          }
        >
          {whenAndWhere(payment, accounts)}
        </Line>
      ))}
      {rest !== 0 && (
        <Line name="Not through the bank" cents={rest} currency={currency}>
          Cash, a gift card, or a change by hand
        </Line>
      )}
      {owed_cents !== 0 && (
        <Line
          name={owed_cents > 0 ? "Still owed" : "Still to be refunded"}
          cents={Math.abs(owed_cents)}
          currency={currency}
        />
      )}
    </ul>
  );
}

type StandingProps = { expense: Expense; accounts: Account[]; close: string; isWholeRow: boolean };

export function Standing({ expense, accounts, close, isWholeRow }: StandingProps): Html {
  const { href } = useVisit();
  const { id, payments, owed_cents, amount_cents, voided } = expense;
  const matched = expense.status === "COUNTERPART_DOCUMENT_LINKED";
  const row = matched ? undefined : payments[0]?.row_id;
  const act = (
    to: Target<typeof voidExpense | typeof unvoidExpense | typeof unmatchExpense | typeof markExpensePaid>,
    label: string,
    done: string,
  ): Html => (
    <Action
      to={to}
      next={close}
      done={done}
      undoable
      label={label}
      look={to.operation === voidExpense ? "danger" : undefined}
    />
  );
  const purses = accounts.filter(({ kind }) => kind === "cash" || kind === "person");
  const controls = [
    <LinkButton to={href(`/expenses/${id}/match`, { list: listOf(close) })}>
      {!row && owed_cents + unbanked(expense) > 0 ? "Find its payment" : "Match it with another"}
    </LinkButton>,
    owed_cents !== 0 &&
      act(
        target(markExpensePaid, { id }),
        matched ? "The rest was paid in cash" : "It was paid in cash",
        "Marked as paid.",
      ),
    owed_cents !== 0 && purses.length > 0 && (
      <Call to={target(markExpensePaid, { id })} next={close} done="Marked as paid." undoable>
        {purses.map(({ key, name, kind }) => (
          <Submit name={fieldOf(markExpensePaid, "account")} value={key}>
            Paid {kind === "cash" ? "from" : "by"} {name}
          </Submit>
        ))}
      </Call>
    ),
    matched && act(target(unmatchExpense, { id }), "Undo the match", "The payment is an expense of its own."),
    row && [
      <LinkButton to={href(rowPage(row))}>Split it, or pay receipts with it</LinkButton>,
      // Of a row in parts, this would turn the other parts too.
      isWholeRow && (
        <Call to={target(reclassifyRow, { id: row })} next={close} done="It is no longer an expense." undoable>
          <Submit name={fieldOf(reclassifyRow, "flow")} value={amount_cents < 0 ? "deposit" : "transfer"}>
            {amount_cents < 0 ? "It is a deposit, not a refund" : "It is a transfer, not an expense"}
          </Submit>
        </Call>
      ),
    ],
    row && expense.vendor_key && (
      <Call to={target(editVendor, { id: expense.vendor_key })} next={close} done="It is noted." undoable>
        <Submit name={fieldOf(editVendor, "needs_receipt")} value="false" data-as="json">
          This payee needs no receipt
        </Submit>
      </Call>
    ),
    act(target(voidExpense, { id }), "Void it", "The expense is voided."),
  ];
  return (
    <details open={voided}>
      <summary>Payment, match and voiding</summary>
      <div class="row">
        {voided ? act(target(unvoidExpense, { id }), "Restore it", "The expense counts again.") : controls}
      </div>
    </details>
  );
}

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

function WhyThisCategory({ expense: { category_source: source }, directory }: Omit<Props, "close">): Html | null {
  const { href } = useVisit();
  if (!source || source.by === "person") return null;
  const lesson = directory.lessons?.find(({ id }) => id === source.lesson_id);
  return (
    <p class="note">
      {source.why} {source.by === "guess" && "Setting it confirms it."}
      {lesson && <a href={href("/lessons", { lesson: lesson.id })}>See the lesson</a>}
    </p>
  );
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
      <JustThisOnce name={fieldOf(editExpense, "remember")} />
    </Call>
  </details>
);

function Itemising({ expense, lines, funds, directory, close }: Props & { lines: Expense[]; funds: Fund[] }): Html {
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
            <FundSelect
              funds={funds}
              name={fieldOf(itemiseExpense, `line_items.${place}.fund`)}
              value={line?.fund === expense.fund ? null : line?.fund}
              none="The expense's"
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
  const [documents, history, lines, accounts, row, differences, months, funds] = await Promise.all([
    resolving(visit, expense),
    books.listHistory({ limit: 10, expense_id: expense.id }),
    books.lineItems(expense.id),
    accountsOf(visit),
    payment && books.getRow({ id: payment.row_id }),
    differenceNotes(visit, expense.id),
    books.monthKeys(),
    fundsOf(visit),
  ]);
  const month = expense.date.slice(0, 7);
  const isClosed = months.some((each) => each.month === month && each.closed);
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
            {day(expense.date)} · {lines.length > 0 ? "Itemised" : categoryName(directory.categories, expense.category)}
          </span>
        </p>
        <strong class="figure">{money(expense.amount_cents, expense.currency)}</strong>
      </div>
      {differences}
      <WhyThisCategory expense={expense} directory={directory} />
      {expense.voided && <p class="note doubt">This expense is voided, and counts in no total.</p>}
      {isClosed && (
        <p class="note">
          Its month is closed, so its figures cannot change.{" "}
          <a href={href(`/months/${month}`)}>Reopen {monthName(month)}</a>
        </p>
      )}
      {lines.length > 0 && <p class="note">It is itemised, so each of its lines has its own category.</p>}
      {lines.length === 0 && !isClosed && (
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
          {expense.vendor_key && <JustThisOnce name={fieldOf(editExpense, "remember")} />}
        </Call>
      )}
      {editable && !isClosed && funds.length > 0 ? (
        <Call to={target(editExpense, { id: expense.id })} next={close} done="The fund is set." undoable>
          <FundSelect funds={funds} name={fieldOf(editExpense, "fund")} value={expense.fund} data-empty="null" />
          <Submit>Set fund</Submit>
        </Call>
      ) : (
        expense.fund && <p>Fund or program: {categoryName(funds, expense.fund)}</p>
      )}
      <div class="row">
        {documents.map((document) => (
          <LinkButton to={href(`/documents/${document.document_id}`, { expense: expense.id, list: listOf(close) })}>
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
        <Itemising {...props} lines={lines} funds={funds} />,
        <Standing expense={expense} accounts={accounts} close={close} isWholeRow={row?.parts.length === 1} />,
      ]}
      <details>
        <summary>History and undo</summary>
        <HistoryList entries={history.items} />
      </details>
    </Dialog>
  );
}

export const EntryDialog = ({
  directory,
  close,
  today,
  funds,
}: Omit<Props, "expense"> & { today: string; funds: Fund[] }): Html => (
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
      <FundSelect funds={funds} name={fieldOf(addExpense, "fund")} />
      <Input label="Description" name={fieldOf(addExpense, "description")} />
      <SubmitRow class="primary">Add it</SubmitRow>
    </Call>
  </Dialog>
);
