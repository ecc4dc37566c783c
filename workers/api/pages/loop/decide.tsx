import type { Expense } from "../../../../src/shared/books/contracts/expenses.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { isVoided, type StoredDocument } from "../../../../src/shared/documents/contracts/documents.ts";
import {
  correctDocument,
  reclassifyDocument,
  retryDocument,
  splitDocument,
  voidDocument,
} from "../../../../src/shared/documents/operations/documents.ts";
import type { Directory } from "../../../../src/shared/finance/contracts/directory.ts";
import { DocumentKind, isReadBy } from "../../../../src/shared/finance/contracts/kinds.ts";
import { Question, type Questions } from "../documents/question.tsx";
import type { Html } from "../parts/blocks.tsx";
import { AmountInput, Call, CategorySelect, Field, fieldOf, Select, Submit, VendorNames } from "../parts/forms.tsx";
import { inWords, sentenceOf } from "../parts/words.ts";
import type { Visit } from "../visit.ts";

type Props = { document: StoredDocument; directory: Directory; questions: Questions; next?: string; twin?: Expense };

/** The expense that a held document may duplicate, unless it has been voided or is gone since. */
export async function twinOf({ books }: Visit, { duplicate_of }: StoredDocument): Promise<Expense | undefined> {
  const twin = duplicate_of ? await books.getExpense({ id: duplicate_of }).catch(() => undefined) : undefined;
  return twin?.voided ? undefined : twin;
}

const FOCUS: Record<string, string> = { wrong_date: "date", missed_vendor_key: "vendor" };

/** Every field is sent, as the person has had them all before their eyes. */
function CorrectionForm({ document, directory, next, twin, questions }: Props): Html {
  const { id, fields, status, failure_type } = document;
  // With a twin no field has the focus, or one Enter too many would count the money twice.
  const focus = next && !twin && !questions.date ? (FOCUS[failure_type ?? ""] ?? "total") : null;
  return (
    <Call to={target(correctDocument, { id })} next={next} done="Posted, and learned from." class="stack">
      <Field label="Vendor">
        <input
          name={fieldOf(correctDocument, "vendor")}
          list="vendors"
          value={fields?.vendor ?? ""}
          autocomplete="off"
          autofocus={focus === "vendor"}
        />
      </Field>
      <VendorNames vendors={directory.vendors} />
      <div class="row ends">
        <Field label="Date">
          <input
            type="date"
            name={fieldOf(correctDocument, "date")}
            value={fields?.date ?? ""}
            required
            autofocus={focus === "date"}
          />
        </Field>
        <Field label="Total">
          <AmountInput
            name={fieldOf(correctDocument, "total_cents")}
            cents={fields?.total_cents}
            required
            autofocus={focus === "total"}
          />
        </Field>
        <Field label="Currency">
          <input
            name={fieldOf(correctDocument, "currency")}
            value={fields?.currency ?? directory.settings.currency}
            maxlength={3}
            required
          />
        </Field>
      </div>
      <Field label="Category">
        <CategorySelect
          name={fieldOf(correctDocument, "category")}
          categories={directory.categories}
          value={fields?.category}
        />
      </Field>
      <div class="row">
        {twin ? (
          <Submit>It is a separate purchase</Submit>
        ) : (
          <Submit class="primary">{status === "posted" ? "Save the correction" : "Confirm and post"}</Submit>
        )}
      </div>
    </Call>
  );
}

function Refiling({ document, next }: Props): Html {
  const { id, kind, status, media_type } = document;
  const kinds = Object.fromEntries(DocumentKind.options.map((each) => [each, inWords(each)]));
  return (
    <details>
      <summary>It is something else, or does not belong</summary>
      <div class="stack">
        <Call to={target(reclassifyDocument, { id })} next={next} done="It is being read again.">
          <Field label="It is a">
            <Select name={fieldOf(reclassifyDocument, "kind")} choices={kinds} value={kind} />
          </Field>
          <Submit>Reclassify</Submit>
        </Call>
        <div class="row">
          {status !== "posted" && (
            <Call to={target(retryDocument, { id })} next={next} done="It is being read again.">
              <Submit>Read it again</Submit>
            </Call>
          )}
          {media_type === "application/pdf" && (
            <Call to={target(splitDocument, { id })} next={next} done="Each page is being read.">
              <Submit>Split into pages</Submit>
            </Call>
          )}
          {!isVoided(document) && <VoidIt id={document.id} next={next} />}
        </div>
      </div>
    </details>
  );
}

/** What a person can do about a document. */
export function Decide(props: Props): Html {
  const { document, next, twin } = props;
  const { id, kind } = document;
  const isReceipt = kind === null || isReadBy(kind, "purchase");
  return (
    <>
      {twin && (
        <Call to={target(voidDocument, { id })} next={next} done="It counts once. The file is kept.">
          <input type="hidden" name={fieldOf(voidDocument, "reason")} value={`a duplicate of ${twin.id}`} />
          <Submit class="primary" data-key="d">
            It is a duplicate
          </Submit>
          <span class="faint small">
            <kbd>D</kbd> sets it aside, and keeps {sentenceOf(twin)}.
          </span>
        </Call>
      )}
      <Question {...props} />
      {isReceipt && !isVoided(document) && <CorrectionForm {...props} />}
      {document.replaced_by.length === 0 && <Refiling {...props} />}
    </>
  );
}

export function VoidIt({ id, next }: { id: string; next?: Props["next"] }): Html {
  return (
    <Call
      to={target(voidDocument, { id })}
      next={next}
      done="Voided. The file is kept."
      sure="Take this document out of the books?"
    >
      <Submit class="danger">Void it</Submit>
    </Call>
  );
}
