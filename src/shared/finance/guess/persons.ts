// A person's name stays in the books: she may be on the payroll, or be given help, and it shows no trade anyway.

import type { KnownPayment } from "../contracts/guess.ts";
import * as says from "../descriptor/phrases.ts";
import { isTrade } from "../descriptor/vocabulary.ts";
import { hasLegalForm, wordSet, wordsOf } from "../words.ts";

const PAYS_PEOPLE = says.anyOf(
  "bill ?pay(?:ment)?|paypal|transfer|xfer|(?:payment|pmt|paid) to|dir(?:ect)? dep(?:osit)?|reimb\\w*",
);
/** Whoever is named beside these words is paid or helped as a person. After "for" comes a note, which is no name. */
const ABOUT_A_PERSON = says.anyOf(
  "payroll|salary|wages?|stipend|honorari(?:um|a)|benevolence|scholarship|child support|garnish\\w*|apple cash|for",
);
const GIVEN_NAMES =
  wordSet(`mr mrs ms miss dr rev pastor fr james john robert michael william david richard joseph thomas
  charles christopher daniel matthew anthony mark donald steven stephen paul andrew joshua kenneth kevin brian george
  timothy ronald edward jason jeffrey ryan jacob gary nicholas eric jonathan larry justin scott brandon benjamin samuel
  gregory frank patrick peter henry jose juan carlos luis miguel mohammed muhammad ali wei bob bill jim joe tom mike dave
  dan chris steve pat sam mary patricia jennifer linda elizabeth barbara susan jessica sarah karen lisa nancy betty
  margaret sandra ashley kimberly emily donna michelle carol amanda dorothy melissa deborah stephanie rebecca sharon laura
  cynthia kathleen amy angela anna ann anne brenda pamela emma nicole helen samantha katherine christine rachel janet
  catherine maria heather diane ruth julie olivia joyce jane joan judith hannah martha grace rosa ana carmen fatima`);

/** Whether a payee's name may be sent to a model. In doubt it is a person's, and is not. */
export function isBusiness(payee: string, { source, name }: Pick<KnownPayment, "source" | "name">): boolean {
  const words = wordsOf(payee);
  const wording = source === "bank" ? says.wordsOf(name?.slice(0, 300) ?? "") : "";
  // So many digits may be an account's, and a note to a person may have been taken for part of her name.
  if (/\d{4}/.test(payee) || says.TO_A_PERSON.test(wording)) return false;
  if (hasLegalForm(payee)) return true;
  if (ABOUT_A_PERSON.test(wording) || words.some((word) => GIVEN_NAMES.has(word))) return false;
  // A trade's word proves nothing here: Barber and Church are surnames, and a check's payee may be "A. Nair, cleaning".
  if (source === "check" || PAYS_PEOPLE.test(wording) || says.WIRE.test(wording)) return false;
  if (words.slice(1).some((word) => word !== "and" && word !== "the" && isTrade(word))) return true;
  return words.length > 3 || words.every((word) => word.length > 1);
}
