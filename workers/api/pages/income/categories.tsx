import { z } from "zod";
import {
  addIncomeCategory,
  editIncomeCategory,
  removeIncomeCategory,
} from "../../../../src/shared/books/operations/income.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { type IncomeCategory, REVENUE_LINES, RevenueLine } from "../../../../src/shared/finance/contracts/income.ts";
import { incomePage } from "../frame.tsx";
import { Card, Dialog, type Html, Name, Table } from "../parts/blocks.tsx";
import { Call, Field, fieldOf, Input, Select, Submit } from "../parts/forms.tsx";
import { choicesOf, namesOf } from "./parts.tsx";

const AT = "/income/categories";

const lineInWords = (line: RevenueLine): string => `${line}. ${REVENUE_LINES[line]}`;

// `Select` takes an object, which would put the lines that are plain numbers first.
const Fields = ({ category }: { category?: IncomeCategory }): Html => (
  <>
    <Input label="Name" name={fieldOf(addIncomeCategory, "name")} value={category?.name} required />
    <Field label="Its line of Form 990">
      <select name={fieldOf(addIncomeCategory, "line")}>
        {RevenueLine.options
          .toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }))
          .map((line) => (
            <option value={line} selected={line === (category?.line ?? "1f")}>
              {lineInWords(line)}
            </option>
          ))}
      </select>
    </Field>
  </>
);

incomePage(
  "Categories",
  { path: AT, summary: "The categories of income", input: { edit: z.string().optional() } },
  async (visit, { edit }) => {
    const { href, may } = visit;
    const { categories } = await namesOf(visit);
    const edited = categories.find(({ key }) => key === edit);
    const editable = may(addIncomeCategory);
    const close = href(AT);
    return [
      <Card>
        <Table label="Categories of income" columns={["Category", "Line of Form 990, Part VIII"]}>
          {categories.map(({ key, name, line }) => (
            <tr>
              <td>
                <Name to={editable && href(AT, { edit: key })}>{name}</Name>
              </td>
              <td class="faint">{lineInWords(line)}</td>
            </tr>
          ))}
        </Table>
      </Card>,
      editable && (
        <Card title="Add a category of income">
          <Call to={addIncomeCategory} done="The category is added." undoable>
            <Fields />
            <Submit>Add it</Submit>
          </Call>
        </Card>
      ),
      edited && editable && (
        <Dialog title={edited.name} close={close}>
          <Call
            to={target(editIncomeCategory, { id: edited.key })}
            next={close}
            done="The category is changed."
            undoable
          >
            <Fields category={edited} />
            <Submit class="primary">Save</Submit>
          </Call>
          <details>
            <summary>Remove it</summary>
            <Call
              to={target(removeIncomeCategory, { id: edited.key })}
              next={close}
              done="The category is removed."
              undoable
            >
              <Select
                label="Move its income and lessons to"
                name={fieldOf(removeIncomeCategory, "into")}
                choices={choicesOf(
                  categories.filter(({ key }) => key !== edited.key),
                  "Nothing uses it",
                )}
              />
              <Submit class="danger">Remove</Submit>
            </Call>
          </details>
        </Dialog>
      ),
    ];
  },
);
