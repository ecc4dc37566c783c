import { type Input as InputOf, target } from "../../../../src/shared/core/operation.ts";
import { typeEntries } from "../../../../src/shared/documents/operations/documents.ts";
import { needsTyping, type PictureEntry } from "../../../../src/shared/finance/contracts/entries.ts";
import type { Html } from "../parts/blocks.tsx";
import { Card } from "../parts/blocks.tsx";
import { AmountInput, Call, fieldOf, Input, SubmitRow, VendorNames } from "../parts/forms.tsx";
import { day, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

/** More come up as these are typed. */
const TYPED_AT_ONCE = 60;

const STATUSES: Record<PictureEntry["status"], string> = {
  confirmed: "Confirmed by the bank",
  agreed: "Waits for the bank",
  unconfirmed: "No bank row has this number and amount",
  illegible: "Could not be read with certainty",
  typed: "Typed, and on no expense yet",
  omitted: "Left out",
};

const statusOf = ({ status, expense_id }: PictureEntry): string =>
  status === "typed" && expense_id ? "Typed" : STATUSES[status];

function EntryFields({ entry, at }: { entry?: PictureEntry; at: number }): Html {
  const name = (field: keyof InputOf<typeof typeEntries>["entries"][number]): string =>
    fieldOf(typeEntries, `entries.${at}.${field}`);
  return (
    <fieldset class="entry">
      <legend class="small">
        {entry ? statusOf(entry) : "A check that is not listed"}
        {entry?.as_read && <span class="faint">. Read as “{entry.as_read}”</span>}
      </legend>
      {entry && <input type="hidden" name={name("id")} value={entry.id} />}
      <Input
        label="Check number"
        name={name("check_number")}
        value={entry?.check_number ?? ""}
        inputmode="numeric"
        pattern="#? ?\d{1,10}"
        autocomplete="off"
      />
      <AmountInput label="Amount" name={name("amount_cents")} cents={entry?.amount_cents} required={!entry} />
      <Input
        label="Payee"
        name={name("payee")}
        value={entry?.payee ?? ""}
        list="vendors"
        maxlength={200}
        autocomplete="off"
      />
      <Input label="Date" type="date" name={name("date")} value={entry?.date ?? ""} />
      <Input label="Memo" name={name("memo")} value={entry?.memo ?? ""} maxlength={200} autocomplete="off" />
      {entry && (
        <label>
          <input type="checkbox" name={name("omit")} value="true" data-as="json" checked={entry.status === "omitted"} />{" "}
          Leave it out
        </label>
      )}
    </fieldset>
  );
}

function summaryOf({ check_number, date, payee, amount_cents }: PictureEntry, currency: string): string {
  const parts = [
    check_number && `Check ${check_number}`,
    date && day(date),
    payee,
    amount_cents && money(amount_cents, currency),
  ];
  return parts.filter(Boolean).join(" · ") || "An unread line";
}

type Props = { id: string; entries: PictureEntry[]; vendors: { name: string }[]; currency: string };

/** A pictured ledger's entries: a form for those that wait, and the settled ones, each of which can be typed again. */
export function Entries({ id, entries, vendors, currency }: Props): Html {
  const { href, may } = useVisit();
  const call = {
    to: target(typeEntries, { id }),
    next: href(`/documents/${id}`),
    done: "Saved as you typed it.",
    class: "stack",
  };
  const waiting = may(call.to) ? entries.filter(needsTyping).slice(0, TYPED_AT_ONCE) : [];
  const listed = may(call.to) ? entries.filter((entry) => !needsTyping(entry)) : entries;
  const alone = (entry?: PictureEntry): Html => (
    <Call {...call}>
      <EntryFields entry={entry} at={0} />
      <SubmitRow>{entry ? "Save this entry" : "Add it"}</SubmitRow>
    </Call>
  );
  return (
    <div id="entries" class="stack">
      {waiting.length > 0 && (
        <Card title="Entries to type">
          <p class="faint small">
            Compare each with the picture: what you save is taken as your word. A check that has not cleared needs no
            typing, since the bank's statement will confirm it.
          </p>
          <Call {...call}>
            {waiting.map((entry, at) => (
              <EntryFields entry={entry} at={at} />
            ))}
            <SubmitRow class="primary">Save the entries</SubmitRow>
          </Call>
        </Card>
      )}
      <Card title={waiting.length > 0 ? "The other entries" : "Entries"}>
        {listed.map((entry) => (
          <details>
            <summary>
              {summaryOf(entry, currency)} <span class="faint small">{statusOf(entry)}</span>
            </summary>
            {entry.expense_id && <a href={href("/expenses", { expense: entry.expense_id })}>Its expense</a>}
            {alone(entry)}
          </details>
        ))}
        {may(call.to) && (
          <details open={entries.length === 0}>
            <summary>Add a check that was missed</summary>
            {alone()}
          </details>
        )}
      </Card>
      <VendorNames vendors={vendors} />
    </div>
  );
}
