import { expect, test } from "vitest";
import { z } from "zod";
import { parsed } from "../../../src/shared/core/operation.ts";
import { forPage, forTerminal, refusalForPage, refusalForTerminal } from "../../../src/shared/core/plain.ts";
import type { Refusal } from "../../../src/shared/core/refusal.ts";

const EXPENSE = "exp_918c0a1b2c3d4e5f";

test.each([
  ['There is no vendor "A. B. Supply". GET /v1/vendors lists them.', 'There is no vendor "A. B. Supply".'],
  ["The file is empty. A program sends its bytes as the request's body.", "The file is empty."],
  ['It is closed. Reopen it. Or run: mazda reopen 2026-01 --reason "...".', "It is closed. Reopen it."],
  [`The expense ${EXPENSE} is voided.`, "The expense is voided."],
  [`There is no expense ${EXPENSE} in these books.`, "There is no such expense in these books."],
  [`${EXPENSE} has no bank row.`, "This expense has no bank row."],
  [`It may be a duplicate of expense ${EXPENSE}: 12.50 each.`, "It may be a duplicate of an expense: 12.50 each."],
  ["The later change chg_918c0a1b2c3d touched it.", "The later change touched it."],
  ["The statement doc_918c0a1b2c3d of Checking is off.", "The statement of Checking is off."],
  ["Moved the picture doc_918c0a1b2c3d to Savings.", "Moved the picture to Savings."],
  ["The review note note_918c0a1b2c3d is open.", "The review note is open."],
  ["It is not paid_from an account. Give repo_path.", "It is not paid from an account. Give repo path."],
])("a page shows %s", (detail, shown) => expect(refusalForPage({ detail })).toBe(shown));

test.each([
  'There is no vendor "my_shop. A program GET /v1/x".',
  `The file ${EXPENSE}.pdf and bank_june.csv are empty.`,
  "A program fee cannot be deleted. Name a category to move them into.",
  "It was not answered. A program or a mailing list sent it.",
  "There is nothing at /documents/doc_918c0a1b2c3d/x.",
  "There is no row doc_918c0a1b2c3d:000025.",
  "Set MAZDA_MODEL_URL, or look in /srv/my_repo/src.",
])("a user's own words are left as they are: %s", (detail) => expect(refusalForPage({ detail })).toBe(detail));

test("a name that the person typed or sees keeps its underscores", () => {
  const detail = "The name youth_club_id is taken. Give vendor_key.";
  expect(refusalForPage({ detail }, undefined, "Funds youth_club_id")).toBe(
    "The name youth_club_id is taken. Give vendor key.",
  );
});

test("a terminal keeps commands and ids, and no message is left empty", () => {
  const kept = `${EXPENSE} is voided. Or run: mazda undo.`;
  expect(forTerminal(`${kept} GET /v1/expenses lists them.`)).toBe(kept);
  expect(forPage("GET /v1/vendors lists them.")).toBe("GET /v1/vendors lists them.");
});

const Form = z.strictObject({
  name: z.string().regex(/^\w+$/, "expected letters").default("a"),
  settings: z.object({ daily_cap_cents: z.int().min(0).max(100_000) }).optional(),
  line_items: z.array(z.object({ category: z.string(), date: z.iso.date().optional() })).optional(),
});

function refusalOf(input: unknown) {
  try {
    parsed(Form, input);
  } catch (error) {
    return { detail: (error as Refusal).message, errors: (error as Refusal).errors };
  }
  throw new Error("It was accepted.");
}

test.each([
  [{ settings: { daily_cap_cents: -1 } }, "“Daily cap” must be at least 0.00."],
  [{ settings: { daily_cap_cents: 200_000 } }, "“Daily cap” must be at most 1000.00."],
  [{ line_items: [{ category: "a" }, {}] }, "“Category of line item 2” must be filled in."],
  [{ line_items: [{ category: "a", date: "soon" }] }, "“Date of line item 1” must be a real date, as in 2026-03-14."],
  [{ name: "a b" }, "“Name” must be letters."],
  [{ nmae: "a" }, 'What was sent must not have "nmae".'],
])("%j is refused in plain words", (input, said) => expect(refusalForTerminal(refusalOf(input))).toBe(said));

test("a form's label names the field, and a program still gets its path", () => {
  const refused = refusalOf({ settings: { daily_cap_cents: -1 } });
  expect(refusalForPage(refused, () => "Cap a day")).toBe("“Cap a day” must be at least 0.00.");
  expect(refused.detail).toContain("settings.daily_cap_cents: Too small");
});
