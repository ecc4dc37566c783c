import type { PropsWithChildren } from "hono/jsx";
import type { z } from "zod";
import { undoChange } from "../../../../src/shared/books/operations/expenses.ts";
import { formatCents } from "../../../../src/shared/core/money.ts";
import { methodOf, type Operation, pathOf, type Target } from "../../../../src/shared/core/operation.ts";
import type { Category } from "../../../../src/shared/finance/contracts/directory.ts";
import { useVisit } from "../visit.ts";
import type { Html } from "./html.ts";
import { inWords } from "./words.ts";

interface CallProps {
  /** An operation alone will do where its path has no part to fill in. */
  to: Target | Operation;
  /** The page to go to, where {id} stands for the reply's id. Without it, this one is loaded again. */
  next?: string;
  /** Said once it is done. */
  done?: string;
  undoable?: boolean;
  /** A question to confirm first. */
  sure?: string;
  /** A field of the reply, to be shown in the element of that id. */
  reveal?: string;
  id?: string;
  class?: string;
}

/** A form that calls the API. It is left out for a caller whose role would be refused. */
export function Call({
  to,
  next,
  done,
  undoable,
  sure,
  reveal,
  children,
  ...rest
}: PropsWithChildren<CallProps>): Html | null {
  const { href, may } = useVisit();
  const { operation, url } = "url" in to ? to : { operation: to, url: pathOf(to) };
  if (!may(operation)) return null;
  const data = {
    "data-call": `${methodOf(operation)} ${href(url)}`,
    "data-next": next,
    "data-done": done,
    "data-sure": sure,
    "data-reveal": reveal,
    "data-undo": undoable ? `${methodOf(undoChange)} ${href(pathOf(undoChange))}` : undefined,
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

export const Submit = ({ children, ...rest }: PropsWithChildren<Record<string, unknown>>): Html => (
  <button type="submit" {...rest}>
    {children}
  </button>
);

type Attributes = { name: string } & Record<string, unknown>;

export const AmountInput = ({ cents, ...rest }: { cents?: number | null } & Attributes): Html => (
  <input
    inputmode="decimal"
    data-as="cents"
    autocomplete="off"
    value={typeof cents === "number" ? formatCents(cents) : ""}
    {...rest}
  />
);

type Choices = { choices: Record<string, string>; value?: string | null } & Attributes;

export const Select = ({ choices, value, ...rest }: Choices): Html => (
  <select {...rest}>
    {Object.entries(choices).map(([key, label]) => (
      <option value={key} selected={key === (value ?? "")}>
        {label}
      </option>
    ))}
  </select>
);

type CategoryChoices = { categories: Category[]; value?: string | null; none?: string } & Attributes;

export const CategorySelect = ({ categories, value, none = "No category", ...rest }: CategoryChoices): Html => (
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
  </select>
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
