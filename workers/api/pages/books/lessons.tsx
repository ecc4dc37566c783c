import { z } from "zod";
import { LessonQuery, type ListedLesson } from "../../../../src/shared/books/contracts/lessons.ts";
import { applyLesson, editLesson, forgetLesson } from "../../../../src/shared/books/operations/lessons.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Directory } from "../../../../src/shared/finance/contracts/directory.ts";
import type { LessonKind } from "../../../../src/shared/finance/contracts/lessons.ts";
import { page } from "../frame.tsx";
import { Card, Dialog, Heading, type Html, Name, Pager, Table } from "../parts/blocks.tsx";
import {
  Action,
  AmountInput,
  Call,
  CategorySelect,
  Filter,
  fieldOf,
  Input,
  Select,
  Submit,
  SubmitRow,
  VendorInput,
} from "../parts/forms.tsx";
import { count, day } from "../parts/words.ts";

const AT = "/lessons";

const KINDS: Record<LessonKind | "", string> = {
  "": "All",
  category: "Categories",
  flow: "Transfers, income and expenses",
  name: "Vendors",
  alias: "Other names",
  merged_key: "Merged vendors",
  layout: "Where a figure is printed",
  no_receipt: "No receipt needed",
};

const FLOWS = {
  out: { purchase: "An expense", transfer: "A transfer", deposit: "Income taken back" },
  in: { deposit: "Income", transfer: "A transfer", refund: "A refund" },
};

const teacherOf = ({ taught_by, taught_at }: ListedLesson): string =>
  taught_by && taught_at ? `${taught_by}, ${day(taught_at.slice(0, 10))}` : "Not recorded";

function controlFor(lesson: ListedLesson, { categories, vendors }: Directory): Html | null {
  const named = (field: "category" | "flow" | "name" | "vendor" | "label"): { name: string; required: true } => ({
    name: fieldOf(editLesson, field),
    required: true,
  });
  switch (lesson.kind) {
    case "category":
      return <CategorySelect label="Category" categories={categories} value={lesson.category} {...named("category")} />;
    case "flow":
      return <Select label="Such a row is" choices={FLOWS[lesson.direction]} value={lesson.flow} {...named("flow")} />;
    case "name":
      return <Input label="Name" value={lesson.name} {...named("name")} />;
    case "alias":
      return <VendorInput label="It stands for" vendors={vendors} {...named("vendor")} />;
    case "layout":
      return <Input label="The words beside it" value={lesson.label} {...named("label")} />;
    default:
      return null;
  }
}

function scopeFor(lesson: ListedLesson): Html[] {
  if (lesson.kind !== "category" && lesson.kind !== "flow") return [];
  const { wording } = lesson;
  return [
    <Input
      label="Only rows that the bank words"
      name={fieldOf(editLesson, "wording")}
      value={wording}
      data-was={wording ?? ""}
      data-empty="null"
      required={lesson.kind === "flow"}
    />,
    ...(lesson.kind === "category"
      ? [
          <AmountInput
            label="Only payments of"
            name={fieldOf(editLesson, "amount_cents")}
            cents={lesson.amount_cents}
            data-empty="null"
          />,
        ]
      : []),
  ];
}

type DialogProps = { lesson: ListedLesson; directory: Directory; close: string };

function LessonDialog({ lesson, directory, close }: DialogProps): Html {
  const { id, kind, says, uses } = lesson;
  const control = controlFor(lesson, directory);
  return (
    <Dialog title="A lesson" close={close}>
      <p>
        <strong>{says}</strong>
        <br />
        <span class="faint">
          {teacherOf(lesson)} · used {count(uses, "time")}
        </span>
      </p>
      {control && (
        <Call to={target(editLesson, { id })} next={close} done="The lesson is changed." undoable class="stack">
          {control}
          {scopeFor(lesson)}
          <SubmitRow class="primary">Save</SubmitRow>
        </Call>
      )}
      {kind !== "merged_key" && (
        <Call to={target(forgetLesson, { id })} next={close} done="The lesson is forgotten." undoable>
          <Submit class="danger">Forget it</Submit>
          {uses > 0 && (kind === "category" || kind === "flow" || kind === "layout") && (
            <Submit class="danger" name={fieldOf(forgetLesson, "earlier")} value="true">
              Forget it, and take it off the open months
            </Submit>
          )}
        </Call>
      )}
    </Dialog>
  );
}

const input = { ...LessonQuery.omit({ limit: true }).shape, lesson: z.string().optional() };

page({ path: AT, summary: "What people have taught the books", input }, async (visit, { lesson: opened, ...query }) => {
  const { books, href, may } = visit;
  const [{ items, next_cursor }, directory, lesson] = await Promise.all([
    books.listLessons({ ...query, limit: 100 }),
    books.directory(),
    opened ? books.getLesson({ id: opened }) : null,
  ]);
  const empty =
    query.q || query.kind || query.vendor_key
      ? "No lesson matches."
      : "No lesson yet. Set a category, or say what a bank row is, and it holds for later ones like it.";
  const body = (
    <>
      <Heading title="Lessons" about="What you decide once holds for later ones like it." />
      <Card>
        <Filter at={AT} button="Filter">
          <Input label="Search" type="search" name="q" value={query.q} data-key="/" />
          <Select label="Kind" name="kind" choices={KINDS} value={query.kind} />
        </Filter>
        <Table label="Lessons" columns={["Lesson", ["Taught by", "roomy"], ["Used", "figure"]]} empty={empty}>
          {items.map((each) => (
            <tr>
              <td>
                <Name to={may(editLesson) && href(AT, { ...query, lesson: each.id })}>{each.says}</Name>
                {each.would_change > 0 && (
                  <Action
                    to={target(applyLesson, { id: each.id })}
                    label={`Apply it to ${each.would_change} earlier`}
                    done="The earlier ones are changed."
                    look="quiet"
                    undoable
                  />
                )}
              </td>
              <td class="roomy faint whole">{teacherOf(each)}</td>
              <td class="figure">{each.uses}</td>
            </tr>
          ))}
        </Table>
        <Pager at={AT} query={query} next={next_cursor} />
      </Card>
      {lesson && <LessonDialog lesson={lesson} directory={directory} close={href(AT, query)} />}
    </>
  );
  return { title: "Lessons", section: "Lessons", body };
});
