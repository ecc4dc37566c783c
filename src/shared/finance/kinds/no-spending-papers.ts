import type { IncomePaperKind } from "../contracts/income.ts";

/** What a paper shows of a purchase, whatever it calls itself. */
export type Clues = {
  /** It has the title of an invoice, which may then cite an order, a quote or a reservation. */
  invoice: boolean;
  receipt: boolean;
  /** It shows money tendered or says that a card was charged. A card that is only on file does not count. */
  paid: boolean;
  taxed: boolean;
  owed: boolean;
  /** Whether a line, of the first `within`, has these words. */
  says(pattern: RegExp, within?: number): boolean;
};

/** The patterns are tried on lower-case words without numbers or punctuation. */
export type Paper = {
  reason: string;
  /** It tells of money that came in, and may support a deposit. */
  income?: IncomePaperKind;
  /** How such a paper heads itself. */
  title: RegExp;
  /** Words anywhere that a purchase seldom has. */
  sign?: RegExp;
  /** It may list dated amounts, as a statement does, though none of them left the account. */
  lists?: true;
  /** A seller may bill or take payment on such a paper and send no other, so it is not filed if it speaks of payment. */
  mayBill?: true;
  /** Asked once the title or the sign is found. False means that it is a purchase after all. */
  weigh(clues: Clues & { titled: boolean; signed: boolean }): "sure" | "doubt" | false;
};

/** A scan may lose the space between any two words. */
const pattern = (source: string): RegExp => new RegExp(source.replace(/\n\s*/g, "").replaceAll(" ", " ?"));
/** A title may follow its issuer's name. */
const ending = (titles: string): RegExp => pattern(`\\b(?:${titles})$`);
export const phrase = (phrases: string): RegExp => pattern(`\\b(?:${phrases})\\b`);

const BANK_NAME =
  /(?<!food ?|blood ?)bank(?:$| (?:of|and|trust|na|n a|plc|ltd|atm|deposit|receipt)\b)|credit ?union|\bbanking\b/;
const BANK_ONLY = phrase("teller|member fdic|ncua|dda|share draft");
const BANKED =
  pattern(`\\b(?:(?:total|net|checking|savings|mobile|atm|cash|check|dda|draft|share) deposit(?:s|ed)?|deposit (?:total|amount|to)|amount deposited|
  withdraw(?:al)? (?:from|amount)|(?:cash|atm|checking) withdrawal)\\b|^(?:deposit|withdrawal)$`);
const COUNTER = phrase(
  "teller|atm(?! debit)|checking|savings acc(?:oun)?t|routing|less cash|available balance|funds (?:will|are|may)",
);
const DEPOSIT_PAID = phrase(
  "(?:security|damage|rental|cleaning|bottle|container|keg|safe|safety|refundable) deposit|deposit (?:due|paid|required)",
);
const COUNTED = phrase("coins?|currency|loose|envelopes?|bills");
const DONOR = phrase("donors?|donations?|gifts?|grants?|contributions?|tithes?");
const ORDERED = /^(?:vendor|supplier|(?:authori[sz]ed|approved|requested) (?:by|signature))\b/;
const REQUEST =
  phrase(`reimburse?ments? (?:request|claim|voucher|report|requisition|form)|(?:request|claim|application) for (?:expense )?reimburse?ment|
  expenses? claim|(?:check|cheque) (?:request|requisition)|(?:payment|disbursement) (?:request form|requisition)`);
const CLAIMED = phrase("(?:requested|submitted|approved) by|claimant|receipts? (?:is |are )?(?:attached|enclosed)");
export const CARD = phrase(
  "payment (?:method|information|details)|visa|mastercard|amex|discover|paypal|card ending|ending in|zahlungsart",
);
const UNCHARGED = `(?:(?:have|has|will) not|havent|hasnt|wont)(?: yet)? (?:been|be) charged(?! (?:a|an|any|for|again|extra|interest|more|if|twice)\\b)|not yet (?:been )?charged|
  (?:no payment|nothing) (?:has been|was) (?:taken|made|charged|collected)|pay when you (?:stay|arrive|pick)|to be paid (?:at|on|upon)|pay (?:at|on) (?:the )?(?:property|hotel|arrival|pickup|pick up|check in|counter)|
  (?:due|payable|collected) (?:at|on|upon) (?:the )?(?:property|hotel|arrival|pickup|pick up|check in)|charged? (?:your card )?(?:when|once|after) (?:it|your (?:order|items?)|the order) ships?`;

export const PAPERS: Paper[] = [
  {
    reason: "This looks like a bank's slip for a deposit or a withdrawal, which moves money and spends none.",
    lists: true,
    income: "deposit_slip",
    title: ending(`deposit (?:slip|ticket|receipt|confirmation|summary|record|form|details?|received|accepted)|
      (?:bank|checking|savings|mobile|remote|night|atm|cash|check) deposit|(?:atm|cash) withdrawal|withdrawal (?:slip|receipt)|paying in slip`),
    sign: pattern("deposit(?:s|ed)?\\b|\\bwithdraw(?:al)?\\b"),
    weigh({ titled, invoice, taxed, owed, says }) {
      if (invoice || taxed || owed || says(DEPOSIT_PAID)) return false;
      const isBanks = says(BANK_NAME, 3) || says(BANK_ONLY) || (titled && says(/deposit ?(?:slip|ticket)$/, 6));
      // A bank also sells checks, and charges for its machines.
      if (isBanks)
        return (titled || says(BANKED)) &&
          !says(/\b(?:fee|surcharge|charge|order|rent|rental|payee|payable|cashiers)\b/)
          ? "sure"
          : "doubt";
      if (says(/^deposits?$/, 1) || (titled && says(/^deposit (?:record|summary)$/, 4) && says(/^cash\b/)))
        return "doubt";
      // A caterer's "deposit receipt" is for money that was paid to it.
      return (titled || says(BANKED)) && (says(COUNTER) || says(/^(?:checks|coins?|currency)\b/)) && "doubt";
    },
  },
  {
    reason: "This looks like a transfer between accounts or a payment of a card, which moves money and spends none.",
    title: ending(
      "(?:credit )?card payment(?: (?:confirmation|received|receipt|scheduled))?|(?:internal|account|balance) transfer",
    ),
    sign: pattern(
      "^(?:transfer(?:red)? )?to (?:account )?(?:\\w+ )?(?:savings|checking|money market)\\b|\\b(?:for )?your credit card payment\\b",
    ),
    // A shop's terminal prints "card payment" too.
    weigh: ({ invoice, taxed, says }) =>
      !(invoice || taxed) && (says(/\bbank\b|credit ?union/, 2) || says(/\bchecking\b/)) && "doubt",
  },
  {
    reason: "This looks like a count of money that was collected, which is income and not an expense.",
    income: "count_sheet",
    lists: true,
    title:
      ending(`(?:offerings?|collections?|contributions?|donations?|tithes?|giving|plate|cash box|cash|money|drawer) (?:count(?:ing)?|tally)(?: (?:sheet|form|report|record|summary))?|
      (?:offerings?|contributions?|donations?|tithes?|giving) (?:sheet|report|record|summary|log|envelope)|(?:count(?:ers?|ing)?|tally|tellers?) (?:sheet|form|report)|
      (?:sunday|weekly) (?:offerings?|collection|giving)|tithes (?:and )?offerings|proceeds|takings|
      (?:offerings?|collections?|contributions?|donations?|tithes?|giving) count(?:ing)? (?:sheet|form) .*`),
    sign: phrase(
      "^checks$|(?:counted|turned in|collected) by|counters? signatures?|loose (?:offering|plate|cash)|total (?:offerings?|collected|collections?|tithes|giving|raised)|(?:offering|collection) total",
    ),
    weigh({ titled, signed, invoice, taxed, says }) {
      if (invoice || taxed) return false;
      if (titled) return signed || says(COUNTED) ? "sure" : "doubt";
      // Cash and checks are what a count adds up, where a purchase is paid with one or the other.
      const addsTenders = says(/^checks\b/) && says(/^(?:cash|counted|turned)\b/);
      return (addsTenders || says(COUNTED) || says(DONOR)) && "doubt";
    },
  },
  {
    reason: "This looks like a notice of a gift or a payment that was received, which is income and not an expense.",
    income: "gift_notice",
    title:
      ending(`(?:donation|gift|contribution|grant) (?:received|notification|notice|alert|award(?: letter| notice)?|disbursement)|new (?:online |recurring )?(?:donation|gift|contribution)|
      notice of (?:grant )?award|in kind (?:donation|gift)(?: form| record)?`),
    sign: pattern(`\\b(?:(?:you|youve|organi[sz]ation)(?: have| has)?(?: just)? (?:received|got) (?:an? )?(?:new |online |recurring )?(?:donation|contribution|grant|money|(?:gift|payment) (?:of|from)|payment$|payment (?:through|via)|(?:usd )?from)|you(?:ve)? (?:got|been) paid|grant (?:amount|id|number)|this grant\\b|
      (?:sent|paid) you(?: usd| money| a (?:payment|donation|gift))?$|(?:donated|made a (?:donation|gift)(?: of)?) to your|(?:enclosed|pleased to (?:award|enclose|send))\\b.{0,60}\\b(?:grant|gift|donation))\\b`),
    weigh: ({ titled, signed, invoice, taxed, owed, says }) =>
      !((invoice && !says(/\b(?:got|been) paid|paid you\b/)) || taxed || owed) &&
      (signed && (titled || says(/^(?:donor|net)\b/)) ? "sure" : "doubt"),
  },
  {
    reason:
      "This records a gift. If the organisation received it, it is income; confirm it only if the organisation gave it.",
    income: "gift_notice",
    title: ending("(?:donation|contribution|giving|donor) (?:confirmation|statement|form|details)"),
    sign: pattern(
      `^donor\\b(?! (?:management|database|software|wall|relations|envelopes?))|\\bthank(?:s| you) for your (?:\\w+ )?(?:donation|gift|contribution|tithe)\\b(?! card)|^(?:donation|gift|contribution) amount$`,
    ),
    // A till thanks its customer for rounding up.
    weigh: ({ invoice, taxed, says }) => !(invoice || taxed || says(/^sub ?total/)) && "doubt",
  },
  {
    reason:
      "This looks like a payout, a remittance advice or a report of sales: money that came in, and not an expense.",
    title:
      ending(`(?:remittance|payment) advice|remittance (?:notice|statement)|(?:ach|eft|vendor|supplier) payment notification|payout(?: (?:summary|report|statement|details|confirmation|notification|sent))?|
      (?:settlement|batch|daily sales|sales|end of day|z) (?:report|summary)|zahlungsavis`),
    sign: phrase(
      "(?:your|net|total) payout|payout (?:amount|total|of|id|date)|(?:sent|transferred|deposited|on (?:its|the) way) (?:in)?to your bank",
    ),
    // An invoice ends in a remittance advice to tear off, and a refund is sent to a bank too.
    weigh: ({ titled, invoice, owed, says }) =>
      !((invoice && !titled) || owed || says(/\brefund(?:ed)?\b/, 6)) &&
      (titled && !invoice && !says(CARD) && !says(/\bdebited\b/) ? "sure" : "doubt"),
  },
  {
    reason:
      "This asks that a person be paid back. Her receipts and the payment to her are the expense, so it is not another.",
    lists: true,
    // A receipt may say "keep this for your expense report".
    title:
      pattern(`^(?!.*\\b(?:your|keep|this|use|add)\\b).*(?:${REQUEST.source}|^(?:subject |re )?reimburse?ment(?:$| for\\b)|
      \\b(?:(?:expenses?|volunteer|staff|employee|mileage|travel) reimburse?ments?|expenses? (?:report|voucher|form)|auslagenerstattung|spesenabrechnung|note de frais)$)`),
    sign: pattern(`\\b(?:please (?:reimburse|pay me back)|reimburse me|(?:i am|im|i) request(?:ing)? (?:a )?reimburse?ment|(?:like|asking) to be (?:reimbursed|paid back)|
      (?:total|amount) (?:to be reimbursed|to reimburse|of reimburse?ment))\\b|^(?:total reimburse?ment|reimburse?ment (?:total|amount|requested))\\b`),
    // A contractor bills for her expenses, and a volunteer writes "please reimburse" on the shop's own receipt.
    weigh({ titled, invoice, receipt, paid, taxed, says }) {
      if (titled && says(REQUEST, 4) && !(paid && taxed && says(/^sub ?total/))) return "sure";
      if (invoice || (!titled && (paid || taxed))) return false;
      return (titled && !paid && !receipt) || says(CLAIMED) ? "sure" : "doubt";
    },
  },
  {
    reason: "This looks like a pledge, which promises a gift and spends nothing.",
    lists: true,
    mayBill: true,
    title: ending(
      "pledge (?:card|form|statement|reminder|confirmation|agreement|summary)|(?:annual|giving|stewardship|campaign|my|our) pledge|estimate of giving",
    ),
    sign: phrase("(?:i|i we) (?:hereby )?pledge|(?:total|amount) pledged|pledge (?:amount|balance)|total pledge"),
    weigh: ({ titled, taxed, paid }) => !taxed && (titled && !paid ? "sure" : "doubt"),
  },
  {
    reason: "This looks like a budget, a financial report or a price list, and not the record of one purchase.",
    lists: true,
    mayBill: true,
    title:
      ending(`(?:annual|proposed|approved|draft|operating|monthly|event|program|project|ministry|fy) budget|budget (?:proposal|worksheet|report|request|summary|vs actuals?)|
      profit (?:and )?loss|balance sheet|income statement|statement of (?:activities|financial position)|(?:financial|treasurers) report|price (?:list|sheet)|wish list`),
    sign: phrase(
      "^budget$|total budget(?:ed)?(?! billing| plan| amount due)|budgeted actual|budget actual|total (?:income|revenues?)",
    ),
    weigh: ({ titled, invoice, receipt, paid, taxed, owed }) =>
      !(invoice || receipt || owed || (!titled && (paid || taxed))) && (titled && !paid && !taxed ? "sure" : "doubt"),
  },
  {
    reason: "This looks like a quote, an estimate or a proposal, not a record of a purchase.",
    mayBill: true,
    title: pattern(
      "^(?:(?:price|sales|cost|repair|service|job|project|work) )?(?:quote|quotation|estimate|proposal|bid)$",
    ),
    weigh: ({ invoice, receipt, paid, owed, says }) =>
      !(invoice || receipt || paid || owed) && (says(/\b(?:valid|expires|accept(?:ance|ed))\b/) ? "sure" : "doubt"),
  },
  {
    reason:
      "This looks like an order, which is not an expense until it is billed or paid. Send its invoice or receipt.",
    mayBill: true,
    title:
      ending(`purchase (?:order|requisition|request)|sales order|order (?:form|acknowledge?ment|request)|(?:shopping|your) (?:cart|basket)|
      auftragsbestatigung|bon de commande|orden de compra`),
    // A till or a bill prints its customer's purchase order among its fields.
    weigh({ invoice, receipt, paid, owed, says }) {
      if (invoice || receipt || paid) return false;
      return !owed && !says(CARD) && says(ORDERED) ? "sure" : "doubt";
    },
  },
  {
    reason:
      "This confirms an order and shows no payment. Confirm it if it was charged, or send its invoice or receipt.",
    title: ending("order (?:confirmation|confirmed|received)|bestellbestatigung|confirmation de commande"),
    weigh: ({ invoice, receipt, paid, says }) => !(invoice || receipt || paid || says(CARD)) && "doubt",
  },
  {
    reason: "This looks like a reservation that shows no payment. Send the receipt once it is paid.",
    title:
      ending(`(?:reservation|booking) (?:is |has been )?(?:confirm(?:ation|ed)|summary|details|request|reminder)|your (?:upcoming )?(?:reservation|booking)|
      (?:reservierungs|buchungs)bestatigung`),
    sign: phrase(
      "(?:reservation|booking) (?:.{1,40} )?(?:is|has been) confirmed|your \\w+ is (?:reserved|booked)|^reservation$|look forward to (?:your (?:stay|arrival)|welcoming you)|(?:held as|to) (?:a )?guarantee|(?:estimated|approximate) total (?:for (?:your )?stay|cost|charges)",
    ),
    weigh: ({ titled, invoice, receipt, paid, says }) =>
      !(invoice || receipt || paid) && (titled && says(phrase(UNCHARGED)) ? "sure" : "doubt"),
  },
  {
    reason:
      "This looks like a packing slip or a delivery note, which lists goods and is no bill. Send its invoice or receipt.",
    mayBill: true,
    title: ending(
      "pack(?:ing)? (?:slip|list|note)|pick (?:list|ticket)|delivery (?:note|docket|slip)|bill of lading|lieferschein|bon de livraison",
    ),
    weigh: ({ invoice, receipt, paid, owed, says }) =>
      !((invoice && !says(/bill ?of ?lading/)) || receipt || owed) && (paid ? "doubt" : "sure"),
  },
  {
    reason:
      "It says that it is not a bill, or that nothing has been charged yet. Send the bill or the receipt when it comes.",
    title: ending("explanation of benefits|renewal (?:reminder|notice)"),
    sign: phrase(`${UNCHARGED}|this is not an? (?:bill|invoice)|do not pay(?: from)? this|
      ^(?:place (?:your )?order|proceed to checkout)$|payment (?:status )?(?:is )?pending|awaiting payment|will (?:send (?:you )?an invoice|invoice you|be invoiced)`),
    // A bill that is paid automatically says "do not pay" too.
    weigh: ({ invoice, paid, owed, signed, says }) =>
      !(paid || invoice || (owed && !signed) || says(/\bauto(?:matic(?:ally)?| ?pay| ?draft)/)) && "doubt",
  },
];
