import { z } from "zod";
import type { Allocation } from "../../../../src/shared/books/contracts/reports.ts";
import { FORM_990_LINES } from "../../../../src/shared/books/form-990.ts";
import { editAllocation, listAllocations } from "../../../../src/shared/books/operations/reports.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { FunctionalClass } from "../../../../src/shared/finance/contracts/directory.ts";
import { page } from "../frame.tsx";
import { Card, Dialog, Heading, type Html, Table } from "../parts/blocks.tsx";
import { Call, fieldOf, Input, SubmitRow } from "../parts/forms.tsx";
import { inWords, monthName } from "../parts/words.ts";
import { pageOf, ReportTabs } from "./section.tsx";

const AT = pageOf("shares");

const ShareDialog = ({ category, name, line, shares, close }: Allocation & { close: string }): Html => (
  <Dialog title={name} close={close}>
    <Call
      to={target(editAllocation, { id: category })}
      next={close}
      done="The shares are saved."
      undoable
      class="stack"
    >
      <p class="faint">The three must come to 100%. Closed months keep the shares that they had.</p>
      <div class="row ends">
        {FunctionalClass.options.map((key) => (
          <Input
            label={`${inWords(key)}, %`}
            type="number"
            min="0"
            max="100"
            step="0.01"
            data-as="number"
            data-empty="0"
            name={fieldOf(editAllocation, `shares.${key}`)}
            value={shares[key]}
          />
        ))}
      </div>
      <label class="field">
        <span>Line of Form 990, Part IX</span>
        <select name={fieldOf(editAllocation, "line")} data-was={line}>
          {Array.from(FORM_990_LINES, ([key, title]) => (
            <option value={key} selected={key === line}>
              {key}. {title}
            </option>
          ))}
        </select>
      </label>
      <SubmitRow class="primary">Save</SubmitRow>
    </Call>
  </Dialog>
);

page(
  {
    path: AT,
    summary: "Share categories between program, management and fundraising",
    input: { category: z.string().optional() },
  },
  async ({ read, href, may }, query) => {
    const { items } = await read(listAllocations, { limit: 1_000 });
    const opened = may(editAllocation) && items.find(({ category }) => category === query.category);
    const body = (
      <>
        <ReportTabs current="shares" />
        <Heading
          title="Shared costs"
          about="Rent or wages often serve more than one purpose. The report of functional expenses shares each category as it stands here."
        />
        <Card>
          <Table
            label="Categories"
            columns={["Category", ["Program", "figure"], ["Management", "figure"], ["Fundraising", "figure"]]}
            empty="There is no category of expense."
          >
            {items.map(({ category, name, line, line_name, shares, from }) => (
              <tr>
                <td>
                  {may(editAllocation) ? <a href={href(AT, { category })}>{name}</a> : name}
                  <p class="faint small">
                    Line {line}: {line_name}
                    {from && `, from ${monthName(from)}`}
                  </p>
                </td>
                {FunctionalClass.options.map((key) => (
                  <td class="figure">{shares[key] > 0 && `${shares[key]}%`}</td>
                ))}
              </tr>
            ))}
          </Table>
        </Card>
        {opened && <ShareDialog {...opened} close={href(AT)} />}
      </>
    );
    return { title: "Shared costs", section: "Reports", body };
  },
);
