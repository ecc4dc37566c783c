// How a note is put to a person, on the Review page and by the command alike.
import type { Flow } from "../finance/contracts/statement.ts";
import type { NoteItem, Resolution, ReviewNote } from "./contracts/review-notes.ts";

export interface NoteQuestion {
  title: string;
  question: string;
  /** The usual answer first. A row is sorted by its flow instead. */
  answers: Partial<Record<Resolution["action"], string>>;
  /** Choosing names one from each side that has several. */
  picks?: true;
}

const SAME_OR_NOT = { choose: "It is the same money", dismiss: "They are different: count both" };

export const NOTE_QUESTIONS: Record<ReviewNote["kind"], NoteQuestion> = {
  possible_match: { title: "A possible match", question: "Is this the same money?", answers: SAME_OR_NOT, picks: true },
  ambiguous_match: {
    title: "More than one match",
    question: "Which two are the same money?",
    answers: { choose: "These two are the same money", dismiss: "They are all different: count each" },
    picks: true,
  },
  possible_payment: {
    title: "A possible payment",
    question: "Did this payment go to this purchase?",
    answers: SAME_OR_NOT,
  },
  possible_repayment: {
    title: "A possible repayment",
    question: "Did this payment pay for these purchases, or pay someone back for them?",
    answers: SAME_OR_NOT,
  },
  possible_repeat: {
    title: "Perhaps one payment, listed twice",
    question: "Is this one payment, first pending and then posted?",
    answers: { choose: "It is one payment: void the pending one", dismiss: "They are two payments" },
  },
  same_account: {
    title: "Perhaps one account, counted as two",
    question: "Are these statements of one account?",
    answers: { choose: "It is one account: count these rows once", dismiss: "They are two accounts" },
  },
  check_differs: {
    title: "A check cleared for another amount",
    question: "Have you compared the check with the bank's amount?",
    answers: { choose: "Yes: keep the bank's amount" },
  },
  unsorted_row: { title: "A row to sort", question: "What was this money?", answers: {} },
  conflicting_reference: {
    title: "Two documents of one kind for one expense",
    question: "Which document should the expense show?",
    answers: { dismiss: "Leave it as it is", prefer_other: "Use this document instead" },
  },
  new_rules: {
    title: "Earlier figures that this release would count differently",
    question: "Should these figures change?",
    answers: { dismiss: "Keep them as they were", choose: "Change them" },
  },
  late_rows: {
    title: "Rows of a closed month were entered in an open one",
    question: "May these rows stay in the open month?",
    answers: { dismiss: "Leave them there" },
  },
  balance_gap: {
    title: "Rows seem to be missing from a statement",
    question: "Can you send a download that has every row?",
    answers: { dismiss: "Leave it as it is" },
  },
  which_deposit: {
    title: "A paper that may belong with a deposit",
    question: "Which deposit is it about?",
    answers: { dismiss: "Leave it for now" },
  },
  unconfirmed_entries: {
    title: "Checks to compare with the picture",
    question: "What do the checks in the picture say?",
    answers: { dismiss: "Leave it as it is" },
  },
};

export const ITEM_NOUNS: Record<NoteItem["kind"], string> = {
  receipt: "Receipt",
  invoice: "Bill",
  entry: "Entry",
  row: "Bank row",
  ledger_entry: "Ledger entry",
};

/** What a person can say that a row is. */
export const flowAnswers = (isOut: boolean): Partial<Record<Flow, string>> =>
  isOut
    ? {
        purchase: "It is an expense",
        transfer: "It is a transfer, or petty cash",
        deposit: "It takes income back",
      }
    : { deposit: "It is income", refund: "It is a refund", transfer: "It is a transfer" };
