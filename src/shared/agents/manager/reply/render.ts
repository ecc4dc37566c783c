// The text that a person reads. Every number and every status in it is written here.

import { DEFAULT_ENTITY, MAIN_BOOKS } from "../../../books/contracts/entities.ts";
import { textOf } from "../../../books/contracts/warehouse.ts";
import { oneLine } from "../../../core/wording.ts";
import { ACTIONS, ACTIONS_PAGE } from "../figures/cite.ts";
import { type Fact, moneyOf, quoted, rowOf, rowsOf } from "../figures/fact.ts";
import type { Question } from "../task.ts";
import type { Citation } from "./draft.ts";
import type { Review } from "./review.ts";

const QUOTED_CHARACTERS = 1_200;
const NO_DEED = "No action was taken with this reply.";
const WAITING = "An earlier suggestion still waits for a person's approval, and has changed nothing.";
const NO_ANSWER = "The model gave no answer that could be checked against the records.";

interface Surroundings {
  question: Question;
  /** What came of each thing that the run tried to do. */
  outcomes: string[];
  /** Where people reach Mazda. Without it a link is a path. */
  publicUrl?: string;
}

const lookedUp = ({ context }: Question, wanted: string): unknown =>
  context.find(({ name }) => name === wanted)?.result;

function booksOf(question: Question, entity: string): string {
  const name = textOf(rowsOf(lookedUp(question, "entities")).find(({ key }) => key === entity)?.name) ?? entity;
  return name === DEFAULT_ENTITY ? MAIN_BOOKS : `books of ${oneLine(name)}`;
}

export function render(
  { draft, words, stated, failure }: Review,
  { question, outcomes, publicUrl = "" }: Surroundings,
): string {
  const sources: string[] = [];
  const base = publicUrl.replace(/\/$/, "");

  function noteOf({ link, snapshot_id }: Pick<Fact, "link" | "snapshot_id">): string {
    const source = `${base}${link}${snapshot_id ? ` (snapshot ${snapshot_id})` : ""}`;
    if (!sources.includes(source)) sources.push(source);
    return `[${sources.indexOf(source) + 1}]`;
  }

  function state(fact: Fact): string {
    const { kind, text, cents, currency, count, label, entity } = fact;
    if (kind === "status") return `${text} ${noteOf(fact)}`;
    const figure = cents === undefined ? count?.toLocaleString("en-US") : moneyOf(cents, currency);
    const about = entity ? `${label}, ${booksOf(question, entity)}` : label;
    return `${text === undefined ? figure : quoted(text, QUOTED_CHARACTERS)} (${about}) ${noteOf(fact)}`;
  }

  function fill(citation: Citation): string {
    const parts = citation.map(({ fact, sign }, at) => (at === 0 ? "" : sign < 0 ? " less " : " plus ") + state(fact));
    if (parts.length === 1) return parts.join("");
    const sum = citation.reduce((all, { fact, sign }) => all + sign * (fact.cents ?? 0), 0);
    return `${moneyOf(sum, citation.find(({ fact }) => fact.currency)?.fact.currency)}, which is ${parts.join("")}`;
  }

  const opening = {
    sent: () => draft.pieces.map((piece) => (typeof piece === "string" ? piece : fill(piece))).join(""),
    quoted: () => `The model's own words, which rest on no record: ${quoted(draft.words, Number.POSITIVE_INFINITY)}`,
    withheld: () => (failure ? NO_ANSWER : ""),
  }[words]();
  const records = stated.map((fact) => `- ${state(fact)}`);
  const deeds = [...new Set(outcomes)].map((outcome) => `${outcome} ${noteOf({ link: ACTIONS_PAGE })}`);
  // Whatever the model's words say of it, and in whatever language.
  const waits = rowsOf(lookedUp(question, ACTIONS)).some(
    ({ pending, statement }) => pending && !stated.some(({ text }) => text === statement),
  );
  const noDeed = waits && deeds.length === 0 ? `${NO_DEED} ${WAITING} ${noteOf({ link: ACTIONS_PAGE })}` : NO_DEED;
  const { rules_version } = rowOf(lookedUp(question, "standing_rules"));
  const heading = rules_version === undefined ? "Sources:" : `Sources (rules version ${rules_version}):`;
  const paragraphs = [
    [opening.trim()],
    records.length > 0 ? ["From the records:", ...records] : [],
    deeds.length > 0 ? deeds : [noDeed],
    sources.length > 0 ? [heading, ...sources.map((source, at) => `[${at + 1}] ${source}`)] : [],
  ];
  return paragraphs
    .map((lines) => lines.join("\n"))
    .filter(Boolean)
    .join("\n\n");
}
