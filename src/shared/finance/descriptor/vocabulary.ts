import { LEGAL_WORDS, OUTLET_WORDS, SIDELINE_WORDS, TRADE_WORDS, wordSet } from "../words.ts";

/** Companies that put their own name before the merchant whose payment they carried. */
export const PROCESSORS = wordSet(`sq squ square squareup gosq tst toast paypal pypl pp sp py in intuit stripe clover
  clv sumup zettle izettle iz ztl wpy wepay cke spo bt fs par dnh venmo cashapp zelle shopify shoppay paddle paddlenet
  2co 2cocom fsp nyx nayax ctlp ssp usa lsp eb act msp wl aplpay gglpay melio billcom`);

/** What a bank says about a payment. None of it names anybody. */
export const BANK_WORDS = wordSet(`pos ach eft debit dbt crd credit card checkcard chkcard purchase purch pur payment
  payments pymt pymts pmt pmts pymnt epay epayment epmt autopay autopmt billpay billpmt webpay bill billing pay recur
  recurring online web ppd ccd withdrawal deposit transfer xfer inst instant electronic preauthorized authorized pending
  refund return reversal loan mortgage premium prem subscription subscr membership renewal monthly annual invoice inv
  ref id conf trace make a to from on thank you www serv investing payroll utility ebill echeck atm cash check chk cheque`);

export const STATES = wordSet(`al ak az ar ca co ct de dc fl ga hi id il in ia ks ky la me md ma mi mn ms mo mt ne nv nh
  nj nm ny nc nd oh ok or pa pr ri sc sd tn tx ut vt va wa wv wi wy ab bc mb nb nl ns on qc sk us usa gb gbr`);

/** Words that begin or end the name of a town, and are not a town alone. */
export const TOWN_STARTS =
  wordSet(`san santa los las new fort ft st saint el la north south east west n s e w port mount
  mt lake palo salt long grand des baton ann palm cedar little sioux corpus boca`);
export const TOWN_ENDS = wordSet(`city beach springs falls park heights hills valley creek grove rapids view harbor
  island lake point worth`);

const MORE_TRADES = wordSet(`dental dentistry medical health healthcare clinic hospital veterinary vet animal pet care
  air airline airlines airways lines travel tours cruises resort hotels suites lodge auto automotive motors tire tires
  towing wash rental rentals rent storage moving cleaning cleaners laundry pest control roofing landscaping lawn
  construction heating cooling repair realty properties apartments law legal bank financial finance capital union mutual
  life energy power water utilities wireless mobile communications cable media music studio studios salon spa barber
  nails fitness gym yoga sports sporting goods golf club theatre theatres theater theaters cinema cinemas museum center
  centre arena stadium church school academy college university library foundation fund association society cookies
  donuts doughnuts bagels burger burgers chicken sushi tacos bbq steakhouse subs sandwiches ice cream creamery brewing
  brewery liquor liquors wine wines spirits tea roasters mexican farm farms orchard nursery garden gardens flowers
  furniture shoes clothing apparel beauty jewelers crafts tools lumber paint paints improvement drug drugs software
  systems solutions technologies tech labs industries international partners associates press publishing print signs
  video faucet express cab taxi transit`);

/** First words that many unrelated businesses share. One of them alone tells no vendor from another. */
export const COMMON_WORDS = wordSet(`american america united national general first delta southwest southern northern
  western eastern northwest central pacific atlantic alaska frontier spirit liberty state city county town village
  community family home house office main street park north south east west new old big little great good best blue
  green red white black gold golden silver star sun royal premier prime global metro valley mountain river lake ocean
  bay harbor capital union central corner country heritage pioneer summit sunrise sunset victory progressive standard
  universal advance advanced quality dollar apple orange cherry maple oak pine cedar shell target saint st of for my
  la el le los las san de del discount express`);

/** Short forms that dropping vowels does not explain. */
const SHORT_FORMS: Record<string, string> = {
  amzn: "amazon",
  amz: "amazon",
  wm: "walmart",
  msft: "microsoft",
  fb: "facebook",
  facebk: "facebook",
  sbux: "starbucks",
  amex: "american express",
  vzwrlss: "verizon wireless",
  vz: "verizon",
  mktp: "marketplace",
  mktpl: "marketplace",
  mktplace: "marketplace",
  whse: "warehouse",
  mkt: "market",
  svc: "service",
  svcs: "services",
  ctr: "center",
  intl: "international",
  natl: "national",
  assn: "association",
  dept: "department",
  ins: "insurance",
  airl: "airlines",
  usps: "united states postal service",
};
const LONG_FORMS = new Map(Object.entries(SHORT_FORMS).map(([short, long]) => [short, long.split(" ")]));

export function spelledOut(words: readonly string[]): string[] {
  return words.flatMap((word) => LONG_FORMS.get(word) ?? word);
}

export function isTrade(word: string): boolean {
  return TRADE_WORDS.has(word) || MORE_TRADES.has(word) || SIDELINE_WORDS.has(word);
}

/** Whether the word can follow a name without making it another name. */
export function isFiller(word: string): boolean {
  return BANK_WORDS.has(word) || OUTLET_WORDS.has(word) || LEGAL_WORDS.has(word);
}

export function isTelling(word: string): boolean {
  return !isTrade(word) && !isFiller(word) && !COMMON_WORDS.has(word);
}
