import { CURRENCY_CODES } from "../money.ts";

/** Each role's headings, as `plain` spells them, from the best to the worst where a file has several. */
const HEADINGS = {
  date: [
    "(transaction|trans|tran|txn|purchase|operation|started) date( time)?|date (of )?(transaction|operation|d operation|de l operation)|transactiedatum|transaktionsdatum|belegdatum|fecha (de )?operacion|data (operazione|operacji|transakcji)",
    "date( ?time| and time)?|datum|dato|fecha|data|paivamaara|created( on| at| date)?|timestamp|day",
  ],
  posted: [
    "(post|posted|posting|booking|book|cleared|clearing|completed|processed|process|settlement|settled|entry) date|date (posted|processed|completed|comptable|de comptabilisation)|posted( on| at)?|buchung(stag|sdatum)?|boekdatum|bokforingsda(g|tum)|bogfort|kirjauspaiva|data (contabile|ksiegowania|mov|lancamento)",
    "(value|effective|interest) date|wertstellung|valuta(datum|tag)|rentedatum|date (de )?valeur|fecha valor|data (valuta|valor)",
    "(?!.*\\b(due|closing|statement|expir)).*\\b(date|datum|fecha|dato)\\b.*",
  ],
  amount: [
    "(billing|billed|settled|posted) amount|amount (billed|total)",
    "(transaction |trans |txn )?(amount|amt)|betrag|umsatz|buchungsbetrag|montant|importe|monto|importo|bedrag|transactiebedrag|valor|montante|bel[oø]b|bel[oø]pp?|kwota( operacji| transakcji)?|maara|castka|gross|brutto|source amount( after fees)?",
    "value|sum|summa|total( amount)?|debit credit( amount)?|credit debit( amount)?|money in out|paid in out|in out",
  ],
  debit: [
    "(amount )?(debit|debito|withdrawal|withdrawl|charge|purchase|outflow|expense|debet|cargo|retrait|belastung|ausgabe|ausgang|lastschrift|uttag)(s|n|ed)?( amount| amt| dr)?|(money|paid|funds|amount) out|out|dr|spent|soll|af|debe|uscite|addebiti|ut|withdrawals? debits?|debits? withdrawals?",
    "payments?( amount)?",
  ],
  credit: [
    "(amount )?(credit|credito|deposit|inflow|income|kredit|abono|depot|gutschrift|einnahme|eingang|lodgement|insattning)(s|n|ed)?( amount| amt| cr)?|(money|paid|funds|amount) in|in|cr|received|haben|bij|haber|entrate|accrediti|inn|deposits? credits?|credits? deposits?|payments? (and )?credits?",
    "payments?( amount)?|receipts|refunds?",
  ],
  net: ["net( amount)?|netto"],
  fee: ["fees?|source fee amount|gebuhr|frais"],
  balance: [
    "(running |account |ledger |current |closing )?(balance|bal)( after.*| amount)?|running total|saldo.*|solde.*|kontostand|bokfort saldo",
    "available balance",
  ],
  description: [
    "(transaction )?description( 1)?|payee( name)?|merchant( name)?|name|counter ?party( name)?|(partner|target) name|name of sender receiver|vendor|naam.*|.*(empfae?nger|begue?nstigter).*|name zahlungsbeteiligter|beneficiary|libelle.*|concepto|descri(pcion|zione|cao)|beschreibung|beskrivning|beskrivelse|tekst|text|opis.*",
    "(transaction )?(details?|narrative|narration|particulars)|(original|full|extended) description|description 2|omschrijving.*|verwendungszweck|causale|historico|to",
    "memo|notes?|remarks?|buchungstext|mededelingen|(payment )?reference|transaction",
  ],
  type: ["(transaction |trans |tran |txn )?type|buchungsart|umsatzart|mutatiesoort", "transaction|details|action"],
  status: ["(transaction |payment )?(status|state)|statut|estado|stato|etat"],
  currency: [
    "(billing |account |source )?currency( code)?|ccy|wa?e?hrung|devise|moneda|divisa|munt|valuta|waluta|moeda",
  ],
  account: [
    "(bank )?(account|acct)( number| no| num| id)?|kontonummer|auftragskonto|iban auftragskonto|rekening|numero de compte",
  ],
  check: ["(check|cheque|chk|chq)( or slip| serial)?( number| no| num| nbr)?|serial( number)?"],
  id: ["(transaction|trans|txn|unique) (id|number|reference)|fitid|id|(reference|ref) (number|no|id)"],
  other: [
    ".*\\b(card|time|category|rate|foreign|original|local|tax|tip|fees?|quantity|zip|phone|code|number|no|id|limit|points)\\b.*",
  ],
};
export type Role = keyof typeof HEADINGS;

const CODES = CURRENCY_CODES.join("|").toLowerCase();
const UNIT = new RegExp(` (?:in |en )?(?:${CODES}|euros?|utc|gmt|[mdy]{2,4} [mdy]{2,4} [mdy]{2,4})$`);
const CODE = new RegExp(`\\b(?:${CODES})\\b`);
/** Spaces are optional, since some banks write RunningBalance and others running_balance. */
const PATTERNS = Object.entries(HEADINGS).map(
  ([role, ranks]) =>
    [role as Role, ranks.map((rank) => new RegExp(`^(?:${rank.replaceAll(" ", "(?: ?)")})$`))] as const,
);

/** Lower case, without accents or punctuation. */
export const plain = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();

export const currencyIn = (heading: string): string | null =>
  CODE.exec(plain(heading))?.[0].toUpperCase() ??
  (heading.includes("€") ? "EUR" : heading.includes("£") ? "GBP" : null);

/** The columns that could fill each role, the best first. */
export function rolesOf(headings: string[]): Record<Role, number[]> {
  const names = headings.map((heading) => {
    const name = heading.length > 80 ? "" : plain(heading).replace(UNIT, "");
    // "CAD$" alone heads an amount.
    return name.length === 3 && CODE.test(name) ? "amount" : name;
  });
  const found = PATTERNS.map(([role, ranks]) => {
    const columns = ranks.flatMap((rank) => names.flatMap((name, column) => (rank.test(name) ? [column] : [])));
    return [role, [...new Set(columns)]];
  });
  return Object.fromEntries(found);
}
