// What a country says of new books. Countries are ISO 3166 codes, and currencies ISO 4217 ones.
import type { Settings } from "./contracts/directory.ts";

const SHARED = {
  USD: "US AS EC FM GU MH MP PA PR PW SV TC TL VG VI",
  EUR: "AD AT BE BG CY DE EE ES FI FR GR HR IE IT LT LU LV MC ME MT NL PT SI SK SM VA XK",
  GBP: "GB GG IM JE",
  AUD: "AU KI NR TV",
  CHF: "CH LI",
  DKK: "DK FO GL",
  ILS: "IL PS",
  NZD: "NZ CK",
  XAF: "CF CG CM GA GQ TD",
  XCD: "AG DM GD KN LC VC",
  XOF: "BF BJ CI GW ML NE SN TG",
};

/** A currency of one country starts with that country's code. */
const OWN = `AED AFN ALL AMD AOA ARS AWG AZN BAM BBD BDT BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CLP CNY COP
  CRC CUP CVE CZK DJF DOP DZD EGP ERN ETB FJD GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR INR IQD IRR ISK JMD JOD JPY
  KES KGS KHR KMF KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN
  NIO NOK NPR OMR PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SLE SOS SRD SSP STN SYP SZL THB TJS
  TMT TND TOP TRY TTD TWD TZS UAH UGX UYU UZS VES VND VUV WST YER ZAR ZMW`;

const MONTH_FIRST = "US AS FM GU MH MP PH PR PW VI";
/** Both orders are in use, or the year comes first. A guess would misdate papers in silence, so the books ask. */
const UNSETTLED = "BZ CA CN HU IR JP KR KY LT MN NP PA TW";

const CURRENCIES = new Map([
  ...Object.entries(SHARED).flatMap(([currency, all]) => all.split(" ").map((code) => [code, currency] as const)),
  ...OWN.split(/\s+/).map((currency) => [currency.slice(0, 2), currency] as const),
]);

export const COUNTRIES: string[] = [...CURRENCIES.keys()];

export function settingsIn(country: string): Settings | null {
  const currency = CURRENCIES.get(country);
  if (!currency) return null;
  return { currency, date_order: UNSETTLED.includes(country) ? null : MONTH_FIRST.includes(country) ? "MDY" : "DMY" };
}
