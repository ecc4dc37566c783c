import type { Child, PropsWithChildren } from "hono/jsx";
import type { Unsorted } from "../../../../src/shared/books/contracts/exchange.ts";
import { unsortedInWords } from "../../../../src/shared/books/exchange/report.ts";
import { useVisit } from "../visit.ts";
import type { Html } from "./html.ts";
import { money } from "./words.ts";

type LineProps = {
  name: string;
  to?: string | null;
  cents: number;
  currency: string;
  control?: Child;
  actions?: Child;
};

/** An item of a `lines-of-money` list. Its children are the small print. */
export const Line = ({ name, to, cents, currency, control, actions, children }: PropsWithChildren<LineProps>): Html => (
  <li>
    {control && (
      // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
      <label>{control}</label>
    )}
    <div>
      {to ? <a href={to}>{name}</a> : name}
      <p class="faint small">{children}</p>
    </div>
    <span class="figure">{money(cents, currency)}</span>
    {actions && <div class="row ends">{actions}</div>}
  </li>
);

/** Adds up its form's typed amounts and ticked `data-cents` as they change, against the amount that they must reach. */
export const RunningSum = ({ total }: { total: number }): Html => (
  <output class="note" data-total={total}>
    They must add up to {money(Math.abs(total))}.
  </output>
);

export function UnsortedNote({ sums, month }: { sums: Unsorted[]; month?: string }): Html | null {
  const { href } = useVisit();
  if (sums.length === 0) return null;
  return (
    <p class="note doubt">
      {sums.map(unsortedInWords).join(" ")} <a href={href("/rows", { flow: "unsorted", month })}>Sort them</a>
    </p>
  );
}
