import type { Row } from "../../../books/contracts/warehouse.ts";
import { textOf } from "../../../books/tally.ts";
import { oneLine } from "../../../core/wording.ts";
import type { Lookup } from "../task.ts";
import { snapshotFacts, tableFacts } from "./books.ts";
import { type Fact, linkTo, refOf, rowOf, rowsOf } from "./fact.ts";
import { quoted } from "./label.ts";

/** The look-up that has a manager's latest actions. */
export const ACTIONS = "actions";
export const ACTIONS_PAGE = "/manager/actions";

/** Enough of a passage for the library's search to find it again. */
const WORDS_SEARCHED = 8;

function textFact(target: Row, text: unknown, about: Pick<Fact, "label" | "link" | "kind">): Fact[] {
  if (typeof text !== "string" || text === "") return [];
  const ref = refOf([text, about.label]);
  target.ref = ref;
  return [{ ref, text, ...about }];
}

const passageFacts = (passages: unknown): Fact[] =>
  rowsOf(passages).flatMap((passage) => {
    const words = String(passage.text).match(/\p{L}{4,30}/gu) ?? [];
    const link = linkTo("/manager/library", { q: words.slice(0, WORDS_SEARCHED).join(" ") });
    const label = `quoted from ${oneLine(textOf(passage.document) ?? "the library")}`;
    return textFact(passage, passage.text, { label, link, kind: "quotation" });
  });

function rulesFacts(rules: Row): Fact[] {
  const version = rules.rules_version;
  const about = { label: `quoted from the standing rules, version ${version}`, kind: "quotation" as const };
  return version ? textFact(rules, rules.rules, { ...about, link: linkTo("/manager/rules", { version }) }) : [];
}

/** A message is its writer's word, and an earlier reply may be out of date. So each is only ever quoted. */
const mailFacts = ({ role, messages }: Row): Fact[] =>
  rowsOf(messages).flatMap((message) => {
    const day = String(message.received_at).slice(0, 10);
    const about = { link: linkTo("/manager", { agent: role }), kind: "quotation" as const };
    const from = `a message of ${day} from ${quoted(String(message.from))}`;
    const said = textFact(message, message.text, { ...about, label: `quoted from ${from}` });
    const text = textOf(message.reply);
    return text ? [...said, { ...about, ref: `${message.ref}.reply`, text, label: `the reply to ${from}` }] : said;
  });

const actionFacts = (actions: unknown): Fact[] =>
  rowsOf(actions).flatMap((action) =>
    textFact(action, action.statement, { label: "", link: ACTIONS_PAGE, kind: "status" }),
  );

const READERS = new Map<string, (result: unknown) => Fact[]>([
  ["read_qb_warehouse", (result) => tableFacts(rowOf(result))],
  ["read_accounting_snapshot", (result) => snapshotFacts(rowOf(result))],
  ["snapshot", (result) => snapshotFacts(rowOf(result))],
  ["search_framework_rag", (result) => passageFacts(rowOf(result).passages)],
  ["passages", passageFacts],
  ["read_categorization_rules", (result) => rulesFacts(rowOf(result))],
  ["standing_rules", (result) => rulesFacts(rowOf(result))],
  ["read_mailbox_history", (result) => mailFacts(rowOf(result))],
  [ACTIONS, actionFacts],
]);

/** What a look-up lets a reply state, and its result as the model is shown it: with a `ref` beside each such thing. */
export function cite({ name, result }: Pick<Lookup, "name" | "result">): { shown: unknown; facts: Fact[] } {
  const shown: unknown = JSON.parse(JSON.stringify(result ?? null));
  return { shown, facts: READERS.get(name)?.(shown) ?? [] };
}
