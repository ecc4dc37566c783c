import { ISO_CODES } from "../../core/cents.ts";
import { CURRENCY_CODES } from "../../core/money.ts";
import type { Check } from "../../core/verdict.ts";
import { homeCurrency } from "../country.ts";
import type { Line } from "./lines.ts";
import { toCheck } from "./verdict.ts";

type CurrencyFinding = {
  currency: string;
  /** The line that names it; none where it is only the books' default. */
  line?: Line;
  /** Another currency that the document may be in. */
  rival?: string;
  /** Only the country's address or tax points to `currency`, and a seller abroad may bill in dollars. */
  inferred?: boolean;
};

export const SIGNS: Record<string, string> = {
  ...Object.fromEntries(CURRENCY_CODES.map((code) => [code, code])),
  ...{ "€": "EUR", "£": "GBP", "¥": "JPY", "￥": "JPY", "₹": "INR", "₩": "KRW", "₱": "PHP", "฿": "THB", "₪": "ILS" },
  ...{ RM: "MYR", RS: "INR", "RS.": "INR", US$: "USD", CA$: "CAD", C$: "CAD", AU$: "AUD", A$: "AUD", NZ$: "NZD" },
  ...{ HK$: "HKD", MX$: "MXN", SG$: "SGD", S$: "SGD", R$: "BRL" },
  ...{ 원: "KRW", 円: "JPY", 元: "CNY", EURO: "EUR", EUROS: "EUR", ZŁ: "PLN", KČ: "CZK", RP: "IDR", "RP.": "IDR" },
};
/** Where a till's "$" means the local money. */
export const WRITTEN_WITH_DOLLAR = new Set(
  "USD CAD AUD NZD SGD HKD TWD MXN MYR ARS CLP COP JMD TTD BBD BSD BZD FJD".split(" "),
);
const NAMES = `RM|${CURRENCY_CODES.join("|")}|€|£`;
const DECLARED = new RegExp(
  `\\((${NAMES})\\)|(?:[Cc]urrency|CURRENCY|(?:mounts?|rices|MOUNTS?|RICES)(?: are| ARE| shown)? (?:in|IN)|Total|TOTAL|Amount|AMOUNT)\\W{1,3}(${NAMES})(?![A-Za-z])|^(EUR|GBP|CHF)$`,
);

const STATED =
  /\b(?:currency|währung|devise|moneda|moeda|valuta)(?: code)? ?:|\b(?:currency|währung)\b|\b(?:amounts?|prices|totals?|payable|billed|beträge|preise|montants)(?: \p{L}+){0,3} (?:in|en)\b/iu;
const SPELLED: [string, RegExp][] = [
  ["EUR", /^euros?\b/i],
  ["GBP", /^(?:british pounds?|(?:pounds? )?sterling)/i],
  ["USD", /^(?:u\.?s\.?|united states) dollars?/i],
  ["CAD", /^canadian (?:dollars?|funds)/i],
  ["AUD", /^australian dollars?/i],
  ["NZD", /^new zealand dollars?/i],
];
/** Codes that are never a word or a product, as CAD, PHP and AED may be. */
const MENTION =
  /(?<![\p{L}\d])(?:USD|EUR|GBP|CHF|JPY|KRW|CNY|SEK|DKK|PLN|CZK|HUF|INR|MXN|BRL|NZD|SGD|HKD|ZAR)(?![\p{L}\d])|[€£]|(?<=\d ?)(?:[Ee]uros?|EUROS?)\b/gu;
const SCRIPTS: [string, RegExp][] = [
  ["KRW", /\p{Script=Hangul}{2}/u],
  ["JPY", /[\p{Script=Hiragana}\p{Script=Katakana}]{2}/u],
];

/** The currency that a line says the document is in, by a sign, any ISO code or its name. */
function declaredOn({ text }: Line): string | undefined {
  const match = DECLARED.exec(text);
  if (match && /[A-Z]/.test(match[1] ?? match[2] ?? "A")) return SIGNS[match[1] ?? match[2] ?? match[3] ?? ""];
  const stated = STATED.exec(text);
  const named = stated ? text.slice(stated.index + stated[0].length).replace(/^[ :(]+/, "") : "";
  const code = /^[A-Z]{3}\b(?! [A-Z]{2})/.exec(named)?.[0] ?? "";
  return ISO_CODES.has(code) ? code : SPELLED.find(([, name]) => name.test(named))?.[0];
}

/** Where no amount carries a currency: one that is mentioned anywhere, then that of the script of a receipt with no cents. */
function shownElsewhere(lines: Line[], ocr: boolean): CurrencyFinding | undefined {
  // OCR makes a lone "£" or "€" of a smudge.
  const [first, ...others] = lines.flatMap((line) =>
    (line.text.match(MENTION) ?? []).flatMap((sign) =>
      ocr && sign.length === 1 ? [] : { currency: SIGNS[sign.toUpperCase()] ?? sign, line },
    ),
  );
  if (first) return { ...first, rival: others.find(({ currency }) => currency !== first.currency)?.currency };
  if (lines.some(({ amounts }) => amounts.some(({ whole }) => !whole))) return undefined;
  return SCRIPTS.flatMap(([currency, script]) => {
    const written = lines.filter(({ text }) => script.test(text));
    return written.length > 1 ? { currency, line: written[0] } : [];
  })[0];
}

function currencyOf(sign: string, label: string): string | undefined {
  // In text that has lost its spaces, the letter before "$" is the end of a word or a tax code.
  return /^[A-Z]\$$/.test(sign) && !/(?:^|[\s:(-])[A-Z]\$ ?$/i.test(label) ? undefined : SIGNS[sign];
}

/** The currency of the total on `totalLine`: the one printed against it, or else the one that the document mostly uses. */
export function findCurrency(lines: Line[], totalLine: Line | undefined, books: string, ocr: boolean): CurrencyFinding {
  const votes = new Map<string, { line: Line; count: number; declared: boolean }>();
  const vote = (currency: string, line: Line, declared: boolean): void => {
    const so = votes.get(currency);
    votes.set(currency, { line: so?.line ?? line, count: (so?.count ?? 0) + 1, declared: declared || !!so?.declared });
  };
  const dollarLines: Line[] = [];
  for (const line of lines) {
    const named = declaredOn(line);
    if (named) vote(named, line, true);
    for (const { sign, label, whole, end } of line.amounts) {
      const code = sign?.endsWith("$")
        ? SIGNS[/^ ?([A-Z]{3})\b/.exec(line.text.slice(end, end + 5))?.[1] ?? ""]
        : undefined;
      const before =
        sign === "$"
          ? /\b([A-Z]{3}) ?\$ ?$/.exec(line.text.slice(Math.max(0, end - 20), end).replace(/[\d.,]+$/, ""))
          : null;
      const currency = code ?? SIGNS[before?.[1] ?? ""] ?? currencyOf(sign ?? "", label);
      const onTotal = line.text === totalLine?.text;
      // Yen have no cents: with them the sign is a misread dollar, or yuan.
      if (currency === "JPY" && !whole && sign !== "JPY") vote("CNY", line, false);
      else if (currency) vote(currency, line, onTotal && (/[A-Z]/.test(sign ?? "") || Boolean(code ?? before)));
      else if (sign?.endsWith("$")) dollarLines.push(line);
    }
  }
  const onTotal = (currency: string): boolean =>
    totalLine?.amounts.some(({ sign }) => SIGNS[sign ?? ""] === currency) ?? false;
  const credible = [...votes]
    .filter(([currency, { count, declared }]) => {
      const alone = !ocr && onTotal(currency) && currency !== "CNY";
      return declared || (count > dollarLines.length && (count > 1 || alone || currency === books));
    })
    .sort(([a, left], [b, right]) => Number(onTotal(b)) - Number(onTotal(a)) || right.count - left.count);
  const [first, second] = credible;
  if (first) {
    const [currency, { line }] = first;
    const settled = onTotal(currency) && !(second && onTotal(second[0]));
    const dollarTotal = totalLine?.amounts.some(({ sign }) => sign === "$") && !WRITTEN_WITH_DOLLAR.has(currency);
    return { currency, line, rival: dollarTotal ? "USD" : settled ? undefined : second?.[0] };
  }
  const [line] = dollarLines;
  const shown = line ? undefined : shownElsewhere(lines, ocr);
  if (shown) return shown;
  const usual = line && !WRITTEN_WITH_DOLLAR.has(books) ? "USD" : books;
  // Books in another currency are kept in a country whose tax and language may be its neighbours' too.
  const home = books === "USD" ? homeCurrency(lines.map(({ text }) => text).join("\n")) : undefined;
  if (home && (!line || WRITTEN_WITH_DOLLAR.has(home.currency)))
    return { currency: home.currency, rival: home.taxed ? undefined : books, inferred: true };
  if (line) return { currency: usual, line };
  return {
    currency: books,
    rival: [...votes.keys()].find((other) => other !== books && other !== "CNY" && onTotal(other)),
  };
}

export function checkCurrency({ currency, line, rival, inferred }: CurrencyFinding, claimed: string | null): Check {
  const check = (result: Check["result"], detail: string): Check =>
    toCheck("currency", result, detail, line && [line.printed]);
  const unnamed = inferred ? `its country's ${currency}` : `the books' ${currency}`;
  const found = line ? `the document is in ${currency}` : `the document names no currency, so it is ${unnamed}`;
  const read = claimed?.toUpperCase();
  if (rival && (read === currency || read === rival)) {
    const why = inferred ? " The document comes from abroad and does not name its currency." : "";
    return check("doubt", `The total may be in ${currency} or in ${rival}.${why}`);
  }
  if (read === currency) return check("pass", `The currency is confirmed: ${found}.`);
  return {
    ...check("fail", `${read ? `The currency was read as ${read}` : "No currency was read"}, but ${found}.`),
    code: "misread",
  };
}
