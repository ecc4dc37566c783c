import type { PropsWithChildren } from "hono/jsx";
import type { z } from "zod";
import type { addLibraryFile } from "../../../../src/shared/agents/manager/operations.ts";
import type { Changed } from "../../../../src/shared/books/contracts/editing.ts";
import { undoChange } from "../../../../src/shared/books/operations/expenses.ts";
import { applyLesson } from "../../../../src/shared/books/operations/lessons.ts";
import { formatCents } from "../../../../src/shared/core/money.ts";
import {
  methodOf,
  type Operation,
  type Output,
  pathOf,
  type Target,
  urlOf,
} from "../../../../src/shared/core/operation.ts";
import type { uploadDocument } from "../../../../src/shared/documents/operations/documents.ts";
import type { Category } from "../../../../src/shared/finance/contracts/directory.ts";
import { useVisit } from "../visit.ts";
import type { Html } from "./blocks.tsx";
import { inWords } from "./words.ts";

interface CallProps<Op extends Operation> {
  /** An operation alone will do where its path has no part to fill in. */
  to: Target<Op> | Op;
  /** The page to go to, which may hold a `replied`. Without it, this one is loaded again. */
  next?: string;
  /** Said once it is done. */
  done?: string;
  undoable?: Output<Op> extends Pick<Changed, "change_id"> ? boolean : never;
  /** A question to confirm first. */
  sure?: string;
  /** A field of the reply, to be shown in the element of that id. */
  reveal?: keyof Output<Op> & string;
  /** It ends the session, and then goes to the address in this field of the reply. */
  signsOut?: keyof Output<Op> & string;
  id?: string;
  class?: string;
}

/** Stands for a field of the reply, which the form script fills in. */
export const replied = <Op extends Operation>(_operation: Op, name: keyof Output<NoInfer<Op>> & string): string =>
  `{${name}}`;

const UNDO = pathOf(undoChange).replace(/\{\w+\}/, replied(undoChange, "change_id"));

/** A form that calls the API. It is left out for a caller whose role would be refused. */
export function Call<Op extends Operation>(props: PropsWithChildren<CallProps<Op>>): Html | null {
  const { to, next, done, undoable, sure, reveal, signsOut, children, ...rest } = props;
  const { href, may } = useVisit();
  const { operation, url } = "url" in to ? to : { operation: to, url: pathOf(to) };
  if (!may(operation)) return null;
  const data = {
    "data-call": `${methodOf(operation)} ${href(url)}`,
    "data-next": next,
    "data-done": done,
    "data-sure": sure,
    "data-reveal": reveal,
    "data-signs-out": signsOut,
    "data-undo": undoable ? `${methodOf(undoChange)} ${href(UNDO)}` : undefined,
    "data-apply": done ? `${methodOf(applyLesson)} ${href(pathOf(applyLesson))}` : undefined,
  };
  return (
    <form method="post" class="row ends" {...data} {...rest}>
      {children}
      <p class="note bad" role="alert" data-error />
    </form>
  );
}

/** Each place in a value, as the form script reads it: `a.0.b`. */
type Places<Value> = Value extends readonly (infer Item)[]
  ? Within<number, Item>
  : Value extends object
    ? { [Key in keyof Value & string]-?: Within<Key, Value[Key]> }[keyof Value & string]
    : never;
type Within<Key extends string | number, Value> = `${Key}` | `${Key}.${Places<Value>}`;

/** The names in an operation's body, or in its query where it takes no body. */
export type FieldName<Op> = Op extends { input: infer Schema }
  ? Places<z.input<Schema>>
  : Op extends { query: infer Schema }
    ? Places<z.input<Schema>>
    : never;

/** A control's `name`, which tsc holds to the operation that its form calls. */
export const fieldOf = <Op extends Operation>(_operation: Op, name: FieldName<NoInfer<Op>>): string => name;

export const Field = ({ label, children }: PropsWithChildren<{ label: string }>): Html => (
  // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
  <label class="field">
    <span>{label}</span>
    {children}
  </label>
);

const labelled = (label: string | undefined, control: Html): Html =>
  label ? <Field label={label}>{control}</Field> : control;

export const Submit = ({ children, ...rest }: PropsWithChildren<Record<string, unknown>>): Html => (
  <button type="submit" {...rest}>
    {children}
  </button>
);

/** Ticked, the edit teaches no lesson. */
export const JustThisOnce = ({ name }: { name: string }): Html => (
  <label>
    <input type="checkbox" name={name} value="false" data-as="json" /> Just this once
  </label>
);

/** The button of a `stack` form, which would stretch it otherwise. */
export const SubmitRow = (props: PropsWithChildren<{ class?: string }>): Html => (
  <div class="row">
    <Submit {...props} />
  </div>
);

/** A call that takes no field: one button. `look` is the button's class. */
export const Action = <Op extends Operation>({
  label,
  look,
  ...call
}: CallProps<Op> & { label: string; look?: string }): Html => (
  <Call {...call}>
    <Submit class={look}>{label}</Submit>
  </Call>
);

/** A form that asks for a page, in the same books. */
export const Filter = ({ at, button, children }: PropsWithChildren<{ at: string; button: string }>): Html => (
  <form class="row ends" action={at}>
    <input type="hidden" name="entity" value={useVisit().entity} />
    {children}
    <Submit>{button}</Submit>
  </form>
);

type DropProps = {
  to: typeof uploadDocument | typeof addLibraryFile;
  title: string;
  about: string;
  /** With an id after it, the page of a file that was sent before. */
  known?: string;
};

/** Each file is sent by the page's script. The children stand between the zone and the refusals. */
export function DropZone({ to, title, about, known, children }: PropsWithChildren<DropProps>): Html | null {
  const { entity, may } = useVisit();
  if (!may(to)) return null;
  const name: FieldName<typeof uploadDocument> & FieldName<typeof addLibraryFile> = "name";
  return (
    <div class="stack">
      <label class="card drop" for="picker">
        <strong>{title}</strong>
        <span class="faint small">{about}</span>
        <input
          id="picker"
          class="unseen"
          type="file"
          multiple
          data-known={known}
          data-url={`${urlOf(to, { entity })}&${name}=`}
        />
        <span id="sending" role="status" />
      </label>
      {children}
      <ul id="refused" class="plain stack" aria-live="polite" />
    </div>
  );
}

type Attributes = { name: string; label?: string } & Record<string, unknown>;

export const Input = ({ label, ...rest }: Attributes): Html => labelled(label, <input {...rest} />);

/** HTML drops the first line end in a text box, so one is put there for it to drop. */
export const TextBox = ({ label, text, ...rest }: { text?: string | null } & Attributes): Html =>
  labelled(label, <textarea {...rest}>{`\n${text ?? ""}`}</textarea>);

export function AmountInput({ cents, ...rest }: { cents?: number | null } & Attributes): Html {
  const value = typeof cents === "number" ? formatCents(cents) : "";
  return <Input inputmode="decimal" data-as="cents" autocomplete="off" value={value} {...rest} />;
}

type Choices = { choices: Record<string, string>; value?: string | null } & Attributes;

export const Select = ({ label, choices, value, ...rest }: Choices): Html =>
  labelled(
    label,
    <select {...rest}>
      {Object.entries(choices).map(([key, name]) => (
        <option value={key} selected={key === (value ?? "")}>
          {name}
        </option>
      ))}
    </select>,
  );

type CategoryChoices = { categories: Category[]; value?: string | null; none?: string } & Attributes;

export const CategorySelect = ({ label, categories, value, none = "No category", ...rest }: CategoryChoices): Html =>
  labelled(
    label,
    <select {...rest}>
      <option value="">{none}</option>
      {Array.from(
        Map.groupBy(categories, (category) => category.functional_class),
        ([group, leaves]) => (
          <optgroup label={inWords(group)}>
            {leaves.map(({ key, name }) => (
              <option value={key} selected={key === value}>
                {name}
              </option>
            ))}
          </optgroup>
        ),
      )}
    </select>,
  );

const SUGGESTED = 1_000;

/** For any input with `list="vendors"`. */
export const VendorNames = ({ vendors }: { vendors: { name: string }[] }): Html => (
  <datalist id="vendors">
    {vendors.slice(0, SUGGESTED).map(({ name }) => (
      <option value={name} />
    ))}
  </datalist>
);

export const VendorInput = ({ vendors, ...rest }: { vendors: { name: string }[] } & Attributes): Html => (
  <>
    <Input list="vendors" autocomplete="off" {...rest} />
    <VendorNames vendors={vendors} />
  </>
);
