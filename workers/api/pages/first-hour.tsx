// What Home shows until the first month is closed. Each step is worked out from the books, and none is stored.
import type { Child } from "hono/jsx";
import { closeMonth } from "../../../src/shared/books/operations/months.ts";
import { counted } from "../../../src/shared/core/wording.ts";
import { questionCount, type ReviewQueue } from "../../../src/shared/documents/contracts/queue.ts";
import { EXAMPLE_ENTITY } from "../../../src/shared/documents/handlers/documents.ts";
import { setUp } from "../../../src/shared/documents/operations/books.ts";
import { loadExamples } from "../../../src/shared/documents/operations/documents.ts";
import type { Settings } from "../../../src/shared/finance/contracts/directory.ts";
import { COUNTRIES } from "../../../src/shared/finance/countries.ts";
import type { Unfiled } from "./income/parts.tsx";
import { Card, type Html } from "./parts/blocks.tsx";
import { Call, fieldOf, Input, Select, Submit } from "./parts/forms.tsx";
import { monthName } from "./parts/words.ts";
import { accountsOf, useVisit, type Visit } from "./visit.ts";

const ORDERS = { MDY: "month first", DMY: "day first" };

function OrganisationForm({ name }: { name: string | null }): Html {
  const names = new Intl.DisplayNames("en", { type: "region" });
  const countries = COUNTRIES.map((code): [string, string] => [code, names.of(code) ?? code]);
  countries.sort(([, one], [, other]) => one.localeCompare(other));
  return (
    <Call to={setUp} done="Saved. Now add your paperwork.">
      <Input label="Organisation's name" name={fieldOf(setUp, "name")} value={name} maxlength={200} required />
      <Select
        label="Country"
        name={fieldOf(setUp, "country")}
        choices={Object.fromEntries([["", "Choose one"], ...countries])}
        required
      />
      <Submit class="primary">Save and go on</Submit>
    </Call>
  );
}

export const TryExamples = (): Html => (
  <Call to={loadExamples} next={`/?entity=${EXAMPLE_ENTITY}`} class="row">
    <Submit>Try the example documents</Submit>
    <span class="faint small">An invented food pantry's quarter, in books of its own.</span>
  </Call>
);

type Step = { name: string; done: boolean; advice: Child; go?: [label: string, to: string] };

function Steps({ steps, isReading }: { steps: Step[]; isReading: boolean }): Html {
  const current = steps.findIndex(({ done }) => !done);
  const { advice, go } = steps[current] ?? {};
  return (
    <div id="first-steps" class="stack" data-live>
      <ol class="plain stepper">
        {steps.map(({ name }, at) => (
          <li class={at < current ? "done" : undefined} aria-current={at === current ? "step" : undefined}>
            {name}
            {at < current && <span class="unseen"> (done)</span>}
          </li>
        ))}
      </ol>
      {isReading && current > 0 ? (
        <p>Your paperwork is being read. The next step shows here when that is done.</p>
      ) : (
        <div class="heading">
          <p>{advice}</p>
          {go && (
            <a class="button primary" href={go[1]}>
              {go[0]}
            </a>
          )}
        </div>
      )}
    </div>
  );
}

function SettingsLine({ currency, date_order }: Settings): Html {
  const { href } = useVisit();
  return (
    <p class="faint small">
      Where a paper does not say, amounts are in {currency}, and{" "}
      {date_order ? `dates are ${ORDERS[date_order]}` : "you are asked which way its date reads"}.{" "}
      <a href={href("/settings")}>Change that</a>
    </p>
  );
}

type Standing = { name: string | null; queue: ReviewQueue; income: Unfiled; hasDocuments: boolean; isReading: boolean };

export async function firstHour(
  visit: Visit,
  { name, queue, income, hasDocuments, isReading }: Standing,
): Promise<Html | null> {
  const { books, href, may } = visit;
  if (!may(closeMonth)) return null;
  const months = await books.monthKeys();
  if (months.some(({ closed }) => closed)) return null;
  const [settings, accounts] = await Promise.all([books.settings(), accountsOf(visit)]);
  // Books that were made with a name have still to say their country, unless their settings or papers already do.
  const isSetUp = name !== null && (hasDocuments || settings.date_order !== null || settings.currency !== "USD");
  // A stray receipt from before the first statement is no month to begin with: it could not be reconciled.
  const [covered] = accounts.flatMap(({ periods }) => periods.map(({ from }) => from.slice(0, 7))).sort();
  const first = months.find(({ month }) => month >= (covered ?? ""))?.month ?? covered;
  const [questions, payees] = [questionCount(queue), queue.counts.uncategorised];
  const steps: Step[] = [
    {
      name: "Your organisation",
      done: isSetUp,
      advice:
        "Its name tells your own invoices and transfers from other people's. Its country sets the currency and the order of dates.",
    },
    {
      name: "Paperwork",
      done: covered !== undefined || questions > 0,
      advice: hasDocuments
        ? "Add a statement or a download from your bank below. A month is checked against it before it is closed."
        : "Add one month's bank statement and its receipts below, in any order. Each purchase is counted once.",
    },
    {
      name: "Questions",
      done: questions === 0,
      advice: `Mazda has ${counted(questions, "question")} on what it could not confirm.`,
      go: [questions === 1 ? "Answer it" : "Answer them", href("/review")],
    },
    {
      name: "Categories",
      done: payees === 0,
      advice: `${counted(payees, "payee has", "payees have")} no category. One answer also holds for later payments.`,
      go: ["Give them categories", href("/review", { list: "uncategorised" })],
    },
    {
      name: "Income",
      done: income.count === 0,
      advice: `${income.figure} ${income.count === 1 ? "deposit has" : "deposits have"} no category. The reports show income by its category.`,
      go: ["Say what the income is", income.to],
    },
    {
      name: "First month",
      done: false,
      advice: "Check that the books and the bank agree, and then close the month.",
      ...(first && { go: [`Check and close ${monthName(first)}`, href(`/months/${first}`)] }),
    },
  ];
  return (
    <Card title="Start here">
      <Steps steps={steps} isReading={isReading} />
      {isSetUp ? <SettingsLine {...settings} /> : <OrganisationForm name={name} />}
    </Card>
  );
}
