import { CURRENCY_CODES } from "../../core/money.ts";

// What banks call a table's columns, as `plain` spells it: in lower case, and without accents or punctuation.

const anyOf = (...patterns: string[]): string => patterns.join("|");

const DATE = "date|datum|dato|fecha|data|datums|datuma|kuupaev|paiva|tarihi?|дата";
const AMOUNT =
  "amount|amt|betrag|montant|importe|monto|importo|bedrag|valor|montante|bel[oø]b|bel[oø]pp?|kwota|maara|castka|ciastka|objem|suma|osszeg|iznos|znesek|tutar|upph[aæ]+[dð]|сумма|сума|ποσο";
/** Marks an amount or a currency as that of a purchase abroad, or of a part of the payment. */
const NOT_THE_ACCOUNTS =
  "foreign|orig|local|fremd|fee|tax|vat|tip|refund|exchange|transfer|target|instructed|oorspr|oorspronkelijk|puvodni|etrang|devise|divisa|valuta|currency|ursprung";

/** Each role's headings, from the best to the worst where a file has several. */
const HEADINGS = {
  date: [
    anyOf(
      "(transaction|trans|tran|txn|purchase|operation|started) date( time)?",
      "date (of )?(transaction|operation|d operation|de l operation|de transaction)",
      "transactiedatum|datum verrichting|transaktions(datum|dag|dato)|(beleg|einkaufs) datum|kopdatum|fecha (de )?operacion",
      "data (operazione|operacji|transakcji|tranzactiei?)|datum (provedeni|transakce|transakcie)|tranzakcio datuma",
      "islem tarihi|дата (совершения )?(операции|операціі)",
    ),
    "date( ?time| and time)?|datum|dato|fecha|data|datums|kuupaev|tarih|дата|paivamaara|created( on| at| date)?|timestamp|day|日付|取引日|利用日|交易日期|日期",
  ],
  posted: [
    anyOf(
      "(post|posted|posting|booking|book|cleared|clearing|completed|processed|process|settlement|settled|entry) date",
      "date (posted|processed|completed|comptable|de comptabilisation)|posted( on| at)?",
      "buchung(stag|sdatum)?|verbucht am|boek(ings)?datum|bokforingsda(g|tum)|bogf[oø]rt|bokf[oø]rt|kirjauspaiva",
      "data (contabile|ksiegowania|mov|lancamento)|datum zauctovani|konyveles datuma",
    ),
    "(value|effective|interest) date|wertstellung(sdatum)?|valuta(datum|tag|dag)|rentedat(um|o)|date (de )?valeur|fecha valor|data (valuta|valor|waluty)|arvopaiva|erteknap",
    `(?!.*\\b(due|closing|statement|expir)).*(^|\\s)(${DATE})(\\s.*)?`,
  ],
  amount: [
    "(billing|billed|settled|posted) amount|amount (billed|total)|buchungsbetrag|zauctovana castka|.*(amount|castka|сумма).* (account currency|mene uctu|валют. счета)",
    `(transaction |trans |txn )?(${AMOUNT})|umsatz|transactiebedrag|kwota (operacji|transakcji)|gross|brutto|source amount( after fees)?|金額|金额`,
    "value|sum|summa|total( amount)?|debit credit( amount)?|credit debit( amount)?|money in out|paid in out|in out",
    `(?!.*(${NOT_THE_ACCOUNTS}|debit|credit|withdraw|deposit|bal|sald|due|\\b(in|out)\\b))(${AMOUNT})\\s.*|tranzakcio osszege|islem tutar.`,
  ],
  debit: [
    anyOf(
      "(amount |montant |importo )?(debit|debito|withdrawal|withdrawl|charge|purchase|outflow|expense|debet|cargo|retrait|retiro|belastung|ausgabe|ausgang|lastschrift|uttag)(s|n|ed)?( amount| amt| dr)?",
      "(money|paid|funds|amount) out|out|dr|spent|withdrawals? debits?|debits? withdrawals?",
      "soll|af|debe|uscite|addebiti|saidas?|ut( fra konto| av konto)?|h[aæ]+vet|obciazeni[ae]|vydaje?|terheles|borc|расход|списание|дебет|出金(金額)?|支出",
    ),
    "payments?( amount)?",
  ],
  credit: [
    anyOf(
      "(amount |montant |importo )?(credit|credito|deposit|deposito|inflow|income|kredit|abono|depot|gutschrift|einnahme|eingang|lodgement|insattning)(s|n|ed)?( amount| amt| cr)?",
      "(money|paid|funds|amount) in|in|cr|received|deposits? credits?|credits? deposits?|payments? (and )?credits?",
      "haben|bij|haber|entrate|accrediti|entradas?|inn( pa konto)?|innskudd|indsat|uznani[ae]|prijem|jovairas|alacak|приход|зачисление|кредит|入金(金額)?|收入",
    ),
    "payments?( amount)?|receipts|refunds?",
  ],
  net: ["net( amount)?|netto(betrag)?"],
  fee: ["fees?|source fee amount|gebuhr|frais"],
  balance: [
    anyOf(
      "(running |account |ledger |current |closing |ending )?(balance|bal)( after.*| amount)?|running total",
      "saldo.*|solde.*|sold|kontostand|bokfort saldo|zustatek|zostatok|egyenleg|likutis|bakiye|остаток.*|残高|余额",
    ),
    "available balance",
  ],
  description: [
    anyOf(
      "(transaction )?description( 1)?|payee( name)?|merchant( name)?|name|counter ?party( name)?|(partner|target) name",
      "name of sender receiver|vendor|beneficiary|.*(empfae?nger|begue?nstigter)(?!.*(iban|bic|konto|blz)).*|name zahlungsbeteiligter",
      "naam tegenpartij|tegenrekeninghouder|handelaar|nazev protiuctu|partner neve|gavejas|saaja.*|sanemejs.*|(nadawca )?odbiorca|mottagare|beneficiario",
      "libelle.*|concepto|descri(pcion|zione|cao|ere)|(transaktions)?beschreibung|beskrivning|beskrivelse|forklaring|tekst|text|p?opis.*|ac.klama|описание.*|摘要",
    ),
    "naam.*",
    anyOf(
      "(transaction )?(details?|narrative|narration|particulars)|(original|full|extended) description|description 2|desc",
      "omschrijving.*|verwendungszweck|(umsatz|avisierungs)text|causale|historico|tytu.*|paaiskinimai|selgitus|назначение.*|to",
    ),
    "label|memo|notes?|remarks?|buchungstext|mededelingen|zprava.*|kozlemeny|viesti|(payment )?reference|transaction",
  ],
  type: [
    "(transaction |trans |tran |txn )?type|buchungsart|umsatzart|mutatiesoort|transaktionstyp",
    "transaction|details|action",
  ],
  category: ["(transaction |merchant |spend(ing)? |expense )?category( name| description)?|(mcc|sic) description"],
  code: ["(mcc|sic|sic mcc|mcc sic)( code)?|merchant (category )?code( mcc)?"],
  status: ["(transaction |payment )?(status|state)|statut|estado|stato|etat|статус|info"],
  currency: [
    "(billing|account) currency( code)?|buchungswa?e?hrung|mena uctu|валюта счета",
    "(source )?currency( code)?|ccy|curr?|wa?e?hrung|devise|monn(aie)?|moneda|divisa|munt(soort)?|valuta(code)?|waluta|moeda|mena|valiuta|valuutt?a|devizanem|валюта",
  ],
  account: [
    "(bank )?(account|acct)( number| no| num| id)?|kontonummer|auftragskonto|iban auftragskonto|rekening|numero de compte",
  ],
  check: ["(check|cheque|chk|chq)( or slip| serial)?( number| no| num| nbr)?|serial( number)?"],
  id: ["(transaction|trans|txn|unique) (id|number|reference)|fitid|id|(reference|ref) (number|no|id)"],
  other: [
    ".*\\b(card|time|category|rate|foreign|original|local|tax|tip|fees?|quantity|zip|phone|code|number|no|id|limit|points)\\b.*",
    "(original|fremd|ursprung|oorspr|puvodni).*",
  ],
};

export type Role = keyof typeof HEADINGS;

const CODES = CURRENCY_CODES.join("|").toLowerCase();
const UNIT = new RegExp(` (?:${CODES}|euros?|kr|kc|z[lł]|ft|руб|utc|gmt|[mdy]{2,4} [mdy]{2,4} [mdy]{2,4})$`);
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

/** The columns that could fill each role, the best first. */
export function rolesOf(headings: string[]): Record<Role, number[]> {
  const names = headings.map((heading) => {
    const name = heading.length > 80 ? "" : plain(heading);
    // "CAD$" alone heads an amount. The "in" of "Amount in EUR" belongs to its unit, and that of "Paid in EUR" does not.
    if (name.length === 3 && CODE.test(name)) return "amount";
    const bare = name.replace(UNIT, "");
    return bare !== name && !/^(?:paid|money|funds) in$/.test(bare) ? bare.replace(/ (?:in|en)$/, "") : bare;
  });
  const found = PATTERNS.map(([role, ranks]) => {
    const columns = ranks.flatMap((rank) => names.flatMap((name, column) => (rank.test(name) ? [column] : [])));
    return [role, [...new Set(columns)]];
  });
  return Object.fromEntries(found);
}
