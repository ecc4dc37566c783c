// What a document could not settle, put in a treasurer's words; and the same questions again once it is posted.

import type { App } from "../../../../src/shared/app.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { DateOrder } from "../../../../src/shared/core/time.ts";
import {
  type Choice,
  EITHER_OR,
  type EitherOr,
  type ExampleRow,
  openDate,
  rowChoices,
} from "../../../../src/shared/documents/choices.ts";
import type { StoredDocument } from "../../../../src/shared/documents/contracts/documents.ts";
import { answerDocument, correctDocument } from "../../../../src/shared/documents/operations/documents.ts";
import { isReadBy } from "../../../../src/shared/finance/contracts/kinds.ts";
import type { TwoWayDate } from "../../../../src/shared/finance/contracts/receipt.ts";
import type { StatementQuestion } from "../../../../src/shared/finance/contracts/statement.ts";
import { spellDate } from "../../../../src/shared/finance/date-order.ts";
import type { Html } from "../parts/blocks.tsx";
import { Call, Field, fieldOf, Submit } from "../parts/forms.tsx";
import { inWords, money } from "../parts/words.ts";
import { path, useVisit } from "../visit.ts";

/** A choice with no `row` is put without an example. */
type Asked = Pick<Choice, "field" | "printed"> & { options: { value: string; row?: ExampleRow; current?: boolean }[] };
/** `misread`: a person has said that a posted file was read the wrong way. */
export type Questions = { choices: Asked[]; date: TwoWayDate | null; misread?: boolean };
type Props = { document: StoredDocument; next?: string };

const WORDS: Record<EitherOr, { ask: string; example: (row: ExampleRow) => string }> = {
  money_out: {
    ask: "Was this money spent, or received?",
    example: ({ amount_cents }) => `${money(Math.abs(amount_cents))} was ${amount_cents < 0 ? "spent" : "received"}`,
  },
  date_order: { ask: "Which day is this?", example: ({ date }) => (date ? spellDate(date) : "No date") },
  decimal: { ask: "How much is this?", example: ({ amount_cents }) => money(Math.abs(amount_cents)) },
};

const MEANINGS: Record<string, string> = {
  negative: "Spending has a minus sign",
  positive: "Spending has no minus sign",
  MDY: "The month comes first",
  DMY: "The day comes first",
  ".": "Cents follow a point",
  ",": "Cents follow a comma",
};

const COLUMNS = ["date", "description", "amount", "debit", "credit", "balance"] as const;

const TYPED: Record<Exclude<StatementQuestion, EitherOr>, () => Html> = {
  columns: () => (
    <>
      {COLUMNS.map((column) => (
        <Field label={`${inWords(column)} column, from 1`}>
          <input type="number" min={1} name={fieldOf(answerDocument, `columns.${column}`)} data-as="number" />
        </Field>
      ))}
    </>
  ),
  currency: () => (
    <Field label="Its currency, as a code such as SEK">
      <input name={fieldOf(answerDocument, "currency")} minlength={3} maxlength={3} required autofocus />
    </Field>
  ),
  year: () => (
    <Field label="The year of its last row">
      <input type="number" name={fieldOf(answerDocument, "year")} data-as="number" required autofocus />
    </Field>
  ),
  accept: () => (
    <label>
      <input type="checkbox" name={fieldOf(answerDocument, "accept")} value="true" data-as="json" required autofocus />{" "}
      Post the rows as they were read
    </label>
  ),
  skip_lines: () => (
    <Field label="Lines that are not transactions, such as 12, 40">
      <input name={fieldOf(answerDocument, "skip_lines")} data-as="numbers" required autofocus />
    </Field>
  ),
};

const MISREAD = "Its dates or amounts were read the wrong way";
const READ_AGAIN = "It is being read with your answer.";

const isEitherOr = (question: string): question is EitherOr => question in EITHER_OR;
const hasRows = ({ kind }: StoredDocument): boolean => isReadBy(kind, "statement", "ledger");
const plainly = (field: EitherOr): Asked => ({
  field,
  printed: "",
  options: EITHER_OR[field].map((value) => ({ value })),
});

/** The examples take seven readings of the file, so a posted one has them only when they are asked for. */
export async function questionsOf(services: App, document: StoredDocument, misread = false): Promise<Questions> {
  const { status, question } = document;
  if (!hasRows(document)) return { choices: [], date: await openDate(services, document) };
  if (status === "held" && question && isEitherOr(question)) {
    const [choice] = (await rowChoices(services, document, [question])) ?? [];
    return { choices: [choice ?? plainly(question)], date: null };
  }
  if (status !== "posted" || !misread) return { choices: [], date: null };
  const fields = Object.keys(EITHER_OR).filter(isEitherOr);
  return { choices: (await rowChoices(services, document, fields)) ?? fields.map(plainly), date: null, misread };
}

/** In Review the question has the focus, a Tab away from its buttons: on one of them, an Enter too many would answer. */
function Buttons({
  ask,
  printed,
  focused,
  children,
}: {
  ask: string;
  printed: string;
  focused: boolean;
  children: Html[];
}): Html {
  return (
    <fieldset class="choice stack" tabindex={-1} autofocus={focused}>
      <legend>{ask}</legend>
      {printed && <samp>{printed}</samp>}
      <div class="row">{children}</div>
    </fieldset>
  );
}

function Option({
  name,
  value,
  example,
  meaning,
  current,
}: {
  name: string;
  value: string;
  example?: string;
  meaning?: string;
  current?: boolean;
}): Html {
  return (
    <>
      <input type="hidden" name={name} value={value} />
      <Submit disabled={current}>
        <strong>{example ?? meaning}</strong>
        {example && <span class="small">{current ? "As it is in the books" : meaning}</span>}
      </Submit>
    </>
  );
}

function RowChoice({ document, next, choice: { field, printed, options } }: Props & { choice: Asked }): Html {
  const { ask, example } = WORDS[field];
  return (
    <Buttons ask={options[0]?.row ? ask : "Which is true of this file?"} printed={printed} focused={Boolean(next)}>
      {options.map(({ value, row, current }) => (
        <Call to={target(answerDocument, { id: document.id })} next={next} done={READ_AGAIN}>
          <Option
            name={fieldOf(answerDocument, field)}
            value={value}
            example={row && example(row)}
            meaning={MEANINGS[value]}
            current={current}
          />
        </Call>
      ))}
    </Buttons>
  );
}

function Typed({ document, next, question }: Props & { question: keyof typeof TYPED }): Html {
  return (
    <Call to={target(answerDocument, { id: document.id })} next={next} done={READ_AGAIN}>
      {TYPED[question]()}
      <Submit class="primary">Answer</Submit>
    </Call>
  );
}

export function Question({
  questions: { choices, date, misread },
  ...props
}: Props & { questions: Questions }): Html | null {
  const { href } = useVisit();
  const { id, status, question, kind } = props.document;
  const asked = choices.map((choice) => <RowChoice {...props} choice={choice} />);
  if (date) {
    return (
      <>
        <Buttons ask={WORDS.date_order.ask} printed={date.text} focused={Boolean(props.next)}>
          {DateOrder.options.map((order) => (
            <Call to={target(correctDocument, { id })} next={props.next} done="Posted, and learned from.">
              <Option
                name={fieldOf(correctDocument, "date")}
                value={date.readings[order]}
                example={spellDate(date.readings[order])}
                meaning={MEANINGS[order]}
              />
            </Call>
          ))}
        </Buttons>
        <p class="faint small">Your answer also settles the other documents that wait for it.</p>
      </>
    );
  }
  if (status === "held" && question) {
    if (!isEitherOr(question)) return <Typed {...props} question={question} />;
    return (
      <>
        {asked}
        <p class="faint small">Your answer holds for other files like this one. You can change it afterwards.</p>
      </>
    );
  }
  if (status !== "posted" || !hasRows(props.document)) return null;
  if (!misread) return <a href={`${href(path`/documents/${id}`, { misread: "true" })}#misread`}>{MISREAD}</a>;
  return (
    <details id="misread" open>
      <summary>{MISREAD}</summary>
      <div class="stack">
        <p class="faint small">
          Its rows are replaced, and so are those of other files that were read the same way. A closed month is left
          alone: such a file waits in Review until you reopen the month.
        </p>
        {asked}
        {props.document.answer?.currency && <Typed {...props} question="currency" />}
        {kind !== "scanned_statement" && !props.document.media_type?.startsWith("image/") && (
          <details>
            <summary>It took the wrong columns</summary>
            <Typed {...props} question="columns" />
          </details>
        )}
      </div>
    </details>
  );
}
