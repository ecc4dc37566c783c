import type { ContextRule } from "../../core/context-rule.ts";
import type { Category, Directory } from "../contracts/directory.ts";
import type { Guess, GuessReason, KnownPayment } from "../contracts/guess.ts";
import { withoutHolder } from "../lessons/scope.ts";
import { oncePer } from "../memo.ts";
import { FIRST_CATEGORY_RULES } from "../receipt/category.ts";
import { squash } from "../words.ts";
import { ITEM_RULES } from "./items.ts";
import { bestSupported, indexKeywords, type Keywords, keywordsIn } from "./keywords.ts";
import { likePayee } from "./like-payees.ts";
import { readPayee } from "./payee.ts";
import { tradeInName } from "./trade-words.ts";
import { signsOf, TRADES, type Trade } from "./trades.ts";

type Finding = (GuessReason & { category: string | null }) | null | undefined;
type Rules = readonly ContextRule[];

const MAX_LABEL_LENGTH = 100;
/** Neither this nor the account's holder says what a payment was for. "Conf" is otherwise a conference. */
const CONFIRMATION = /\bconf(?: ?[#:]| (?=\S{0,20}\d)(?!20\d\d\b))/gi;
const CODES = signsOf("codes").map(([range, trade]) => ({ from: range.slice(0, 4), to: range.slice(-4), trade }));
const LABELS = new Map(signsOf("labels").map(([label, trade]) => [label.replaceAll("-", ""), trade]));

/** `learnt` are the wrapper's keywords that the first wrapper lacks. They were proven on these books, and so come first. */
const keywordsOf = oncePer((categories: readonly Category[]) =>
  oncePer((rules: Rules): { learnt: Keywords; all: Keywords } => {
    const keys = new Set(categories.map(({ key }) => key));
    const usable = (some: Rules): Keywords => indexKeywords(some.filter(({ value }) => keys.has(value)));
    const first = indexKeywords(FIRST_CATEGORY_RULES);
    const learnt = [...usable(rules)].filter(([form, { category }]) => first.get(form)?.category !== category);
    return { learnt: new Map(learnt), all: usable([...ITEM_RULES, ...rules]) };
  }),
);

/** Each category by its key and by its name. */
const namesOf = oncePer(
  (categories: readonly Category[]) =>
    new Map(
      categories.flatMap(({ key, name }) => [squash(name), squash(key), key].map((form) => [form, key] as const)),
    ),
);

function byKeyword(code: "rule" | "items", text: string, keywords: Keywords): Finding {
  const found = bestSupported(keywordsIn(text, keywords));
  return found && { code, evidence: found.keyword, category: found.category };
}

const byTrade = (code: GuessReason["code"], evidence: string, trade: Trade | undefined): Finding =>
  trade && { code, evidence, category: TRADES[trade].category };

function byWords(code: GuessReason["code"], text: string): Finding {
  const sign = tradeInName(text.slice(0, 300), { byBank: false });
  return sign?.sure ? byTrade(code, sign.word, sign.trade) : null;
}

function byCode(code: string): Finding {
  const known = /^\d{4}$/.test(code) ? CODES.find(({ from, to }) => from <= code && code <= to) : undefined;
  return byTrade("merchant_code", code, known?.trade);
}

/** A label may be a path, whose last part says most: "Auto:Fuel", "Merchandise & Supplies-Groceries". */
function byLabel(label: string, names: ReadonlyMap<string, string>): Finding {
  for (const part of [...label.split(/[:>-]/).reverse(), label]) {
    const trade = LABELS.get(squash(part)) ?? tradeInName(part, { byBank: false })?.trade;
    const category = names.get(squash(part)) ?? (trade && TRADES[trade].category);
    if (category) return { code: "bank_category", evidence: label, category };
  }
  return null;
}

/**
 * A clean payee and a first category. The caller has already looked for a lesson and for the vendor's own category.
 * The lists of vendors, categories and rules are each indexed once, so pass the same arrays for a whole batch.
 */
export function guessPayment(
  payment: KnownPayment,
  { vendors, categories }: Pick<Directory, "vendors" | "categories">,
  rules: Rules,
): Guess {
  const [written, text] = [payment.name ?? "", payment.text ?? ""];
  const name = payment.source === "bank" ? withoutHolder(written).replace(CONFIRMATION, " ") : written;
  const { payee, sign } = readPayee(payment);
  const names = namesOf(categories);
  const { learnt, all } = keywordsOf(categories)(rules);
  const exists = (finding: Finding): boolean =>
    Boolean(finding?.category && names.get(finding.category) === finding.category);

  function byName(): Finding {
    const usual = sign && byTrade(sign.code, sign.evidence, sign.trade);
    const like = likePayee({ payee, sign }, vendors, exists(usual) ? (usual?.category ?? null) : null);
    return like ? { code: "like_payee", evidence: like.name, category: like.category } : usual;
  }
  // A memo says what a check was for, and the items say it of a shop that sells all sorts.
  const isMemo = payment.source !== "receipt";
  const isTelling = sign?.sure && !TRADES[sign.trade].general;
  const sources: (() => Finding)[] = [
    () => byKeyword("rule", `${name}\n${text}`, learnt),
    () => (isMemo && text ? (byKeyword("items", text, all) ?? byWords("items", text)) : null),
    () => (isTelling ? byName() : null),
    () => byKeyword("items", text, all),
    () => (sign?.sure ? byName() : null),
    () => byCode(payment.merchant_code ?? ""),
    // An ACH entry and a payment to a person may say, after the name, what they are for.
    () => (payment.source === "bank" && !sign?.sure ? byWords("items", name) : null),
    () => (payment.bank_category ? byLabel(payment.bank_category.slice(0, MAX_LABEL_LENGTH), names) : null),
    byName,
    () => (payment.source === "bank" ? byKeyword("items", /\bfor (.*)/i.exec(name)?.[1] ?? "", all) : null),
  ];
  for (const source of sources) {
    const found = source();
    if (found && exists(found))
      return { payee, category: found.category, reason: { code: found.code, evidence: found.evidence } };
  }
  return { payee, category: null, reason: null };
}

const REASONS: Record<GuessReason["code"], (evidence: string) => string> = {
  like_payee: (payee) => `these books put ${payee} there`,
  rule: (keyword) => `it mentions "${keyword}"`,
  brand: (brand) => `${brand} is a known business of that kind`,
  trade_word: (word) => `its name says "${word}"`,
  items: (words) => `it was for "${words}"`,
  merchant_code: (code) => `its merchant code is ${code}`,
  bank_category: (category) => `the bank files it under "${category}"`,
  model: (model) => `the model ${model} went by the payee's name`,
};

/** Completes "Guessed because …". */
export const wordReason = ({ code, evidence }: GuessReason): string => REASONS[code](evidence);
