// The forms by which one answer settles a group, or one of its members.
import type { Group, Member, PayeeGroup } from "../../../../src/shared/books/contracts/review.ts";
import { answerGroup } from "../../../../src/shared/books/operations/review.ts";
import { flowAnswers } from "../../../../src/shared/books/questions.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Directory } from "../../../../src/shared/finance/contracts/directory.ts";
import type { Html } from "../parts/blocks.tsx";
import { Line, rowPage } from "../parts/books.tsx";
import { Call, CategorySelect, fieldOf, Select, Submit, SubmitRow, VendorInput } from "../parts/forms.tsx";
import { day, money } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

const MEMBERS_SHOWN = 8;

export const sumInWords = ({ amount_cents, currency }: Group): string =>
  amount_cents === null ? "" : money(amount_cents, currency);

const aboutMember = ({ date, amount_cents }: Member): string =>
  [date && day(date), amount_cents !== null && money(Math.abs(amount_cents))].filter(Boolean).join(", ");

function Scope({ group: { count, members } }: { group: Group }): Html {
  const choices = Object.fromEntries([
    ["", count > 1 ? `All ${count}, and later ones like them` : "This one, and later ones like it"],
    ...members.map((member) => [member.id, `Only the one of ${aboutMember(member)}`]),
  ]);
  return <Select label="Your answer is for" name={fieldOf(answerGroup, "only")} choices={choices} />;
}

export function Members({ group, pageOf }: { group: Group; pageOf(id: string): string }): Html {
  const { members, count, currency } = group;
  const shown = members.slice(0, MEMBERS_SHOWN);
  return (
    <ul class="plain lines-of-money">
      {shown.map(({ id, name, date, amount_cents }) => (
        <Line name={name} to={pageOf(id)} cents={amount_cents} currency={currency}>
          {date && day(date)}
        </Line>
      ))}
      {count > shown.length && <li class="faint small">And {(count - shown.length).toLocaleString("en-US")} more.</li>}
    </ul>
  );
}

export function SortForm({ group, question, next }: { group: Group; question: string; next: string }): Html {
  const { href } = useVisit();
  const isOut = (group.members[0]?.amount_cents ?? 0) > 0;
  const members = group.members.map((row) => ({ ...row, amount_cents: Math.abs(row.amount_cents ?? 0) }));
  return (
    <>
      <h3>{question}</h3>
      <Call to={target(answerGroup, { id: group.id })} next={next} done="Your answer is saved." undoable class="stack">
        <Scope group={group} />
        <div class="row">
          {Object.entries(flowAnswers(isOut)).map(([flow, answer]) => (
            <Submit name={fieldOf(answerGroup, "flow")} value={flow}>
              {answer}
            </Submit>
          ))}
        </div>
      </Call>
      <Members group={{ ...group, members }} pageOf={(id) => href(rowPage(id))} />
      <p class="faint small">Open a row to split it, or to pay receipts with it.</p>
    </>
  );
}

export function PayeeForm({ group, directory, next }: { group: PayeeGroup; directory: Directory; next: string }): Html {
  const { href } = useVisit();
  const { id, named, guess } = group;
  return (
    <>
      <Call to={target(answerGroup, { id })} next={next} done="The category is saved." undoable class="stack">
        {!named && (
          <VendorInput label="Paid to, if you know" name={fieldOf(answerGroup, "vendor")} vendors={directory.vendors} />
        )}
        <CategorySelect
          label="Category"
          name={fieldOf(answerGroup, "category")}
          categories={directory.categories}
          value={guess?.category}
          none="Choose one"
          required
          autofocus
        />
        {named && <Scope group={group} />}
        <SubmitRow class="primary">Save</SubmitRow>
      </Call>
      <Members group={group} pageOf={(expense) => href("/expenses", { expense })} />
    </>
  );
}
