// What banks say of a row, as `wordsOf` spells it: in lower case, with one space for any punctuation.

export const anyOf = (...patterns: string[]): RegExp => new RegExp(`\\b(?:${patterns.join("|")})\\b`);

export const wordsOf = (text: string | null): string =>
  (text ?? "")
    .slice(0, 300)
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();

/** Stands in a row's words for the organisation's name. */
export const OURS = "ownname";

const PAID = "(?:e ?)?(?:payments?|pymts?|pymnts?|paymt|pmts?|pmnt|pay|autopay|autopmt|autopymt|billpay|webpay)";
/** A transfer station takes rubbish, and a transfer and storage company moves furniture. */
const MOVED =
  "(?:transfers?(?! (?:station|sta|stn|and|storage|co|inc|llc)\\b)|t?xfe?rs?|tra?nsfr?|tnsfr|trnfr|trnsf|trsfr?|tfr|trf)";
const ISSUER =
  "(?:amex|american express|discover|capital ?one|citi|citibank|(?<!chevy )chase|barclays|bk of amer|bank of america|elan|brex|divvy)";
/** Lenders that do nothing else under these names. */
const CARD_LENDER =
  "(?:citicards?|citictp|barclaycard|synchrony|syncb|comenity|apple ?card|cardmember|card ?(?:services?|serv|srvc|svcs?|center|ctr)|bank ?card)";
const CARD = `(?:(?:credit|cr|business|bus|commercial|corporate|corp|store|purchasing) ?ca?rds?|crd|(?:cc|m ?c)(?= (?:acct|x*\\d+|online|web|bill|auto|${PAID})\\b|$)|visa|master ?card|credit (?:services?|svcs?)|${CARD_LENDER})`;
const CERTIFICATE = "(?:cds?|cert(?:ificate)?s?|(?:time|term) (?:deposit|share|acc(?:oun)?t)|cdars)";
const OWN = `(?:(?:savings?|svgs?|savs?|sv)(?! (?:bank|bk|and loan))|checking|chkg?|ckg?|chequing|dda|money (?:market|mkt)|mm(?:a|da|kt|sa)?|shares?|shr|s\\d{2,4}|brokerage|reserves?|operating|(?:payroll|investment) acc(?:oun)?t|${CERTIFICATE})`;

export const PAYS = anyOf(PAID);
export const MOVES = anyOf(MOVED);
export const FEE = anyOf(
  "fees?|surcharge|(?:charges?|chgs?|chrg)(?! ?(?:back|bk|card))|(?<!no )penalty|discount|safe deposit",
  `^(?!.*\\b${MOVED}\\b).*interest`,
);
export const LOAN = anyOf("loans?|ln|mortgage|mtge?|lease|auto fin(?:ance)?|carpay|insurance|ins|travel");
/** Ways to pay a person, which banks also call transfers. */
export const TO_A_PERSON = anyOf("zelle|venmo|quickpay|cash app|popmoney|p2p|e transfer|interac");
export const WIRE = anyOf("wires?|fedwire|wt");
export const AT_A_TILL = anyOf(
  "pos|point of sale|purchase|purch|pur|check ?card|chk ?card|ckcd|(?:debit|dbt|check|chk) ca?rd",
  "visa (?:debit|dda|direct)|(?:debit|dbt) (?:visa|master ?card)|master ?card debit|^visa credit|authorized on",
);

const FROM_THE_ACCOUNT = anyOf(
  "ach|ppd|ccd|eft|sepa|bacs|dd|direct deb(?:it)?|standing order|bill ?pay(?:ment)?|auto ?pay|check|chk|cheque|draft|atm",
);
/** Money that the bank itself moved or charged, with no card at a till. */
export const isByBank = (words: string): boolean =>
  !AT_A_TILL.test(words) && [FROM_THE_ACCOUNT, TO_A_PERSON, WIRE, MOVES, FEE].some((phrase) => phrase.test(words));

export const CARD_PAYMENT = anyOf(
  `${CARD} (?:\\w+ ){0,3}${PAID}`,
  `crcardpmt|ccpymt|ccpmt|cardpmt|creditcard|^(?:${PAID} )?credit card(?: \\d+)*$|cardmember serv\\w*|ramp statement`,
  `(?:${PAID}|${MOVED}) (?:\\w+ ){0,3}to (?:\\w+ ){0,4}(?:${CARD}|card (?:ending|x*\\d+))`,
  `(?:bill|online) ${PAID} (?:\\w+ ){0,3}${CARD}|bill ${PAID} ${ISSUER} (?:recurring|on line)`,
  `${PAID} (?:\\d+ )?(?:to )?${ISSUER}(?: card| x*\\d+|$)`,
  `${ISSUER} (?:(?:des|card|credit|crd|online|mobile|phone|auto|ach|bank|financial|gsbank|us|na|inc|dc|ewallet|web|visa|bill|business) ){0,3}${PAID}`,
);
/** With no shop's name beside it, this is not how a shop was paid. */
export const BARE_CARD_PAYMENT = anyOf(`card ${PAID}`);
export const LENDER = anyOf(
  `${CARD}|${ISSUER}|(?<!(?:food|blood|diaper|milk|furniture|west) )bank|bk|f?cu|credit union|wells fargo|usaa`,
);
export const INVESTS = anyOf("investments?|brokerage|bkg|securities|money ?lin[ek]|treasury ?direct");
/** A charity's accounts are named for their purposes, and so are the charities that it gives to. */
export const MAY_BE_OWN = anyOf(
  "fund|endowment|account|acct|loan|x{2,}\\d+|x\\d{3,}|ending|(?:to|from) (?:[a-z]+ ){0,3}\\d{4}$|(?:to|from) \\d{4,}",
);

export const BETWEEN_OWN = anyOf(
  `${MOVED} (?:\\w+ ){0,4}(?:to|from|frm|fr) (?:\\w+ ){0,7}${OWN}`,
  `(?:internal|own account|acct|${OWN}|(?:overdraft|od)(?: protection)?|save as you go) ${MOVED}(?! to [a-z])`,
  `(?:to|from) ${OWN} x*\\d+|${OURS} ${OWN}(?: x*\\d+)*$|^(?:to|from) ${OWN}|(?:withdrawal|deposit|overdraft|move|moved) (?:to|from) (?:\\w+ ){0,2}${OWN}`,
  `^${MOVED} (?:(?:in|out|debit|credit|withdrawal|deposit) )?${OWN}`,
  "to open (?:\\w+ ){0,3}acc(?:oun)?t|keep the change|(?:overdraft|od) protection (?:to|from)|^auto ?save",
  `^sweep(?: \\d+)*$|sweep (?:to|from|in|out|debit|credit|acc(?:oun)?t|${MOVED})|(?:ics|investment|cash|zba|${OWN}) sweep`,
  `certificate of dep(?:osit)?|share certificate|time deposit|(?:open|opening|new|matured|purchase|purchase of|\\d+ (?:months?|mo)) ${CERTIFICATE}(?! (?!proceeds|acc)[a-z]{4})`,
  `^${CERTIFICATE} (?:\\d+ )?(?:purchase|open|opening|funding|deposit|maturity|matured|redemption|renewal|closeout|closing|proceeds)`,
);
export const NAMES_AN_ACCOUNT = anyOf(OWN, "account|acct|term|opening|funding|sweep|tda|cda");
export const TO_A_BILLER = anyOf(
  "ppd|ccd|pos|checkcard|debit card|pre ?authorized|payroll|mortgage|rent|check|draft|gift",
);
export const RETRIED = anyOf("retry|redep\\w*|re ?presented|tax|reverse osmosis");
export const TO_OURSELVES = anyOf(`(?:to|bnf|ben|beneficiary|a c|out) (?:the )?${OURS}|zelle ${OURS}$`);
export const FROM_OURSELVES = anyOf(`(?:from|orig|org|b o|in) (?:the )?${OURS}`);
export const FROM_AN_ACCOUNT = anyOf(`${MOVED} (?:\\w+ )?from (?:acct |account |a c )?x*\\d{3,}`);

/** Wallets that pay for things with money drawn from a bank or a card. */
export const WALLET = /\b(?:paypal|venmo|cash app|(?:transfer)?wise(?= (?:us|inc|ltd|payments|wise|\d)\b|$))/;
export const TOPS_UP = anyOf(
  "add (?:to balance|funds|money|cash)|addfunds|top ?up",
  `^(?:paypal|stripe) (?:des )?${MOVED}(?: id)?(?: st| ppd| web| \\w*\\d| ${OURS}|$)|${MOVED} to (?:paypal|venmo|stripe|wise)`,
);
export const PAYOUT = anyOf(
  "payouts?|cash ?out|stripe|paypal|venmo(?! (?:payment )?from)|cash app|square inc|^square|(?:transfer)?wise (?:us|inc|ltd)",
  "tithe ?ly|givebutter|givelify|pushpay|donorbox|zeffy|vanco|subsplash|wepay|(?:bankcard|merchant|merch) (?:\\w+ )?(?:dep|deposit|settlement)",
);

/** "Rev" is left out: on a church's statement it is a minister. */
const BACK =
  "(?:return(?:ed)?|retn|retd?|rtnd?|rtrn|unpaid|nsf|dishono(?:u)?red|bounced|rejected|revers(?:al|ed|e)|not paid|undeliverable)";
export const CAME_BACK = anyOf(BACK, "insufficient funds|stop(?:ped)? payment");
/** The bank's refusal to pay. A bare "return" is also what a shop calls its refund. */
export const REFUSED = anyOf(
  "unpaid|nsf|dishono(?:u)?red|bounced|rejected|not paid|undeliverable|insufficient funds|stop(?:ped)? payment",
  `^${BACK} item|^item ${BACK}|${BACK} ${PAID}|${PAID} ${BACK}`,
);
/** The seller's doing, which leaves nothing owed. */
export const TAKEN_BACK_BY_SELLER = anyOf("revers(?:al|ed|e)|refund(?:ed)?|merch(?:andise)?|goods|purchase|pos");
export const INCOME_TAKEN_BACK = anyOf(
  `${BACK} (?:\\w+ ){0,2}(?:dep|deposit(?:ed)?|items?|check|chk|ck|cheque|ach)`,
  `(?:dep|deposit(?:ed)?|items?|check|chk|cheque|ach|interest|credit) (?:\\w+ ){0,1}${BACK}`,
  "(?:charged?|chg) ?(?:back|bk)|(?:dep|deposit) (?:corr|correction|adj|adjust|adjustment|error|difference)",
  "(?:correction|adjustment|error|duplicate) (?:to |of |in )?deposit|rdi",
);
export const PAYMENT_CAME_BACK = anyOf(`${BACK} (?:\\w+ )?${PAID}|${PAID} (?:\\w+ )?${BACK}|balance transfer`);
export const REFUND = anyOf(
  `refund(?:ed)?|rfnd|refnd|returns|${BACK}|chargeback|credit voucher|void(?:ed)?|overpayment|insufficient funds|stop payment`,
  "waived?|waiver|(?:provisional|dispute|claim|fraud|courtesy|merchandise|merchant) (?:credit|adj|adjustment)",
  "(?:fees?|charge|surcharge) (?:rebate|credit|rev|reimb\\w*|adj\\w*)|^rev (?:\\w+ ){0,2}(?:fee|charge)",
);
export const DEPOSITED_AGAIN = anyOf("re ?deposit(?:ed)?|chargeback revers(?:al|ed)");
export const GIFT = anyOf("donations?|gifts?|giving|grants?|tithes?|offerings?|pledge|contributions?|charitable");
export const EARNED = anyOf("interest|int|dividends?|div");
export const DEPOSITED = anyOf("dep|e?deposit|dslip|counter credit|lockbox");
export const BORROWED = anyOf("(?:loan|loc|line of credit|credit line) (?:advance|proceeds|disbursement|draw)");
export const REWARD = anyOf("cash ?back|rewards?|bonus|redemption");
export const THANKED = anyOf(`${PAID} (?:\\w+ )?thank(?: ?you)?`, "thank you for your payment");
/** A printed statement may run the next field into the word, as in "PYMTAuthDate". */
export const CARD_PAID = anyOf(
  `(?<!(?:apple|google|samsung|amazon) )${PAID}`,
  MOVED,
  "pymt\\w+|directpay|thank you|pagamento",
);

export const CASH = anyOf(
  "atm|cash (?:withdrawal|withdrwl|wd|w d|advance|adv|disbursement)|petty cash|(?:to|for) cash$",
  "(?:teller|counter|branch|otc) (?:cash|cashed|check|withdrawal|wd|debit)|(?:cashier ?s?|official|certified) (?:check|chk|ck)",
  "withdrawal (?:by check|made in)|withdrawal (?:at \\d+|(?:\\d+ ){1,3}(?:\\w+ ){1,2}(?:st|ave|rd|blvd|dr|hwy))",
  "cashed|^cash out|change order|currency order",
);
export const CHECK = anyOf("e?check|cheque|chk|chq|ck|draft");
export const UNEXPLAINED = anyOf("misc|miscellaneous|memo|adjustment|adj|correction");

export const BANKS_WORD = anyOf(
  `${PAID}|${MOVED}|${OURS}|wires?|fedwire|withdrawals?|withdraw|withdrwl|wdl?|deposit|dep|debit|credit|dr|cr|card`,
  "misc|miscellaneous|memo|adjustment|adj|correction|other|general|ach|eft|electronic|online|web|internet|mobile|home",
  "banking|bank|bill|scheduled|automatic|auto|recurring|preauthorized|telephone|phone|external|ext|book|funds|cash",
  "outgoing|incoming|domestic|international|intl|out|in|to|from|on|at|of|per|acct|account|ending|ref|reference|conf",
  "confirmation|id|no|number|trace|transaction|customer|request|image|teller|branch|counter|closing|force|post|ppd|ccd",
  "descriptive|originated|via|person|the|over|made|paid|sent|send|same|day|requested|initiated|authorized|item",
);

const LENDERS = new RegExp(LENDER.source, "g");

/** Whether every word is the bank's own, or a number. */
export const namesNobody = (words: string): boolean =>
  words.split(" ").every((word) => word.length < 2 || /\d|^x+$/.test(word) || BANKS_WORD.test(word));

export const namesOnlyALender = (words: string): boolean =>
  LENDER.test(words) && namesNobody(words.replace(LENDERS, ""));
