import { reduceDescriptor } from "../descriptor/reduce.ts";
import { plain } from "./headings.ts";
import { readHeading } from "./printed/wording.ts";

/** -1 is money out, 1 is money in, and 0 is not known. */
export type Direction = -1 | 0 | 1;

const OUT =
  /^(?:d|dr|db|dbt|dbit|debit|debito|debet|af|s|soll|belastung|ausgang|cargo|uscita|out|outflow|money out|outgoing|withdrawal|expense)$/;
const IN =
  /^(?:c|k|cr|crdt|credit|credito|kredit|bij|h|haben|gutschrift|eingang|abono|entrata|in|inflow|money in|incoming|deposit|income)$/;
const TYPE_IN = /\b(?:credit(?! card)|deposit|dep|dslip|refund|return|dividend|transfer in|received|cash ?back)\b/;
const TYPE_OUT =
  /\b(?:debit|withdrawal|purchase|sale|fee|charge|check|cheque|pos|atm|transfer out|sent|bill ?pay(?:ment)?)\b/;
const CARD_PAYMENT =
  /\b(?:payment|pymt|pmt|autopay|paiement)\b.{0,30}\b(?:thank|merci)|\b(?:zahlung|betaling|pago|pagamento)\b.{0,30}\b(?:dank|gracias|grazie)|\bbedankt voor uw betaling|^directpay\b|^pagamento recebido|^(?:payment|direct debit) received\b|^(?:(?:online|mobile|internet|automatic|auto|electronic|ach|card|autopay) ){0,2}(?:payment|pymt|autopay)$|^ach deposit internet transfer/;
const WORDS_IN =
  /\b(?:refund|return|deposit|statement credit|cash ?back (?:bonus|reward)|interest (?:paid|earned|payment)|(?:transfer|payment|zelle) from|direct dep|gutschrift|(?:ruck)?erstattung|remboursement|vir(?:ement)? recu|remise|devolucion|abono|ingreso|accredito|rimborso|deposito|estorno|insattning|ontvangen)\b/;
const WORDS_OUT =
  /\b(?:purchase|withdrawal|fee|checkcard|pos|atm|interest charged?|(?:transfer|payment|zelle) to|debit|(?:basis|folge)?lastschrift|kartenzahlung|abbuchung|auszahlung|entgelt|prlv|prelevement|retrait|cotisation|compra|recibo|comision|addebito|prelievo|saque|incasso|betaalautomaat|kortkop|varekj.p)\b|^(?:check|cheque) \d/;
/** A charity pays wages and makes gifts too, so these count only for a positive amount in a signed file. */
export const INCOME =
  /\b(?:payroll|salary|donations?|grant|payout|interest|dividend|offering|gehalt|lohn|spende|zinsen|salaire|don|n[oó]mina|donativo|stipendio|sal[aá]rio|salaris|donatie|l[oöø]n)\b/i;

/** Rows that moved no money, or not yet. A pending row comes again in a later download, often with another amount. */
export const UNSETTLED =
  /^(?:pending|processing|authori[sz]ed|authori[sz]ation|declined|denied|rejected|failed|cancell?ed|void(?:ed)?|reverted|expired|scheduled|(?:umsatz )?vorgemerkt|ausstehend|storniert|abgelehnt|en attente|pendiente|reserverat|reservert|in afwachting|in attesa|pendente|blokada|в обработке)$/i;

/** A cell of a debit-or-credit column. */
export function directionOf(cell: string): Direction {
  if (cell === "+") return 1;
  const word = cell.length > 12 ? "" : plain(cell);
  return OUT.test(word) ? -1 : IN.test(word) ? 1 : 0;
}

/** The way that a title in a table sends the rows under it; null for a row that is no title. */
export function sectionDirection(cells: string[]): Direction | null {
  const [title, more] = cells.filter(Boolean);
  if (!title || more || title.length > 70 || !/\p{L}/u.test(title)) return null;
  // Payments go out of a bank account and into a card.
  const [bank, card] = [false, true].map((isCard) => readHeading(title, isCard)?.direction ?? 0);
  return bank === card ? (bank ?? 0) : 0;
}

export function typeDirection(type: string): Direction {
  const words = plain(type);
  return directionOf(type) || (TYPE_IN.test(words) ? 1 : TYPE_OUT.test(words) ? -1 : 0);
}

/** A bank's word for a kind of row, with no payee in it. */
export const isKind = (cell: string): boolean =>
  /^(?:(?:eftpos|pos|atm|ach|inter bank|direct|card|debit|credit|deposit|withdrawal|purchase|transfer|payment|miscellaneous|check|cheque|fees?) ?){1,4}$/.test(
    plain(cell),
  );

export const isCardPayment = (description: string): boolean => CARD_PAYMENT.test(plain(description));

/** Only a card's issuer thanks its holder for a payment. */
export const isThanks = (description: string): boolean =>
  /thank|received|directpay|merci|dank|gracias|grazie|recebido/i.test(description) && isCardPayment(description);

/** A row's text from its name and its memo. Many banks put their word for the payment first, and the payee in the memo. */
export function describedBy(name: string | undefined, memo: string | undefined): string | undefined {
  if (!name || !memo) return name ?? memo;
  const isCheck = /^(?:check|cheque|chk)\b/i.test(name);
  const namesNobody = !isCheck && (isKind(name) || !/\p{L}{3}/u.test(name) || reduceDescriptor(name) === null);
  const payee = namesNobody ? reduceDescriptor(memo) : null;
  if (payee === null) return name;
  // The name stays where it hides no payee, since it tells a transfer or a refund from a purchase.
  const both = `${name} ${memo}`;
  return !memo.startsWith(name) && [payee, null].includes(reduceDescriptor(both)) ? both : memo;
}

export const isReversal = (text: string): boolean =>
  /\b(?:refund|return|revers|rebate|credit\b|correction|storn|(?:ruck)?erstatt|rembours|annul|devol|rimbors|estorn)/.test(
    plain(text),
  );

/** Only a card's issuer files a row under this. */
export const isCardCredit = (category: string): boolean =>
  /^(?:payments? (?:and )?credits?|awards? and rebate credits?)$/.test(plain(category.slice(0, 40)));

export function describedDirection(description: string): Direction {
  const words = plain(description);
  return CARD_PAYMENT.test(words) || WORDS_IN.test(words) ? 1 : WORDS_OUT.test(words) ? -1 : 0;
}

export const hasCardHeadings = (headings: string[]): boolean =>
  headings.some((heading) =>
    /^card(?:$| ?(?:member|holder|no|number|name))|^(?:kredit)?kartennummer|^(?:appears on|merchant category|mcc)/.test(
      plain(heading),
    ),
  );

/** A value date, a sort code and the other party's account are not on a card's statement. */
export const hasBankHeadings = (headings: string[]): boolean =>
  headings.some((heading) =>
    /iban|^(?:bic|blz|bsb|sort code|value date|wertstellung|valutadatum|rentedatum|tegenrekening|date (?:de )?valeur|fecha valor|data valuta|bank account)/.test(
      plain(heading.slice(0, 80)),
    ),
  );

/**
 * Whether a statement's titles call it a savings account. "Savings Bank" is a name, and any page may offer savings.
 * "Fernbank Savings" may be the bank's name too, and checks show that it is.
 */
export function isSavings(titles: string[], rows: { check_number: string | null }[]): boolean {
  if (rows.some((row) => row.check_number)) return false;
  const short = titles.filter((title) => title.length < 80).map(plain);
  const says = (kind: RegExp): boolean => short.some((title) => kind.test(title));
  return (
    says(/\b(?:savings|money market)(?: (?:account|statement|summary|x*\d+)\b|$)|\bcertificate of deposit\b/) &&
    !says(/\b(?:checking|chequing|share draft)\b/)
  );
}
