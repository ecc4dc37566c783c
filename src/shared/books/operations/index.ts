import * as accounts from "./accounts.ts";
import * as directory from "./directory.ts";
import * as expenses from "./expenses.ts";
import * as lessons from "./lessons.ts";
import * as payments from "./payments.ts";
import * as review from "./review.ts";

// An undo, like a month's review, also concerns held documents, so the documents' handlers serve those.
const { undoChange: _, ...ofExpenses } = expenses;

// So does a change to a lesson on a vendor's layout.
const { applyLesson, editLesson, forgetLesson, ...ofLessons } = lessons;
export const SERVED_WITH_DOCUMENTS = { applyLesson, editLesson, forgetLesson };

/** The operations that the Books object answers alone, each by its method of the same name. */
export const SERVED = { ...accounts, ...directory, ...ofExpenses, ...ofLessons, ...payments, ...review };
