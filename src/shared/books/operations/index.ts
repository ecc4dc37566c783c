import * as accounts from "./accounts.ts";
import * as directory from "./directory.ts";
import * as expenses from "./expenses.ts";
import * as income from "./income.ts";
import * as lessons from "./lessons.ts";
import * as payments from "./payments.ts";
import * as reports from "./reports.ts";
import * as review from "./review.ts";

// An undo, like a month's review, also concerns held documents, so the documents' handlers serve those.
const { undoChange: _, ...ofExpenses } = expenses;

// So does a change to a lesson on a vendor's layout.
const { applyLesson, editLesson, forgetLesson, ...ofLessons } = lessons;
export const SERVED_WITH_DOCUMENTS = { applyLesson, editLesson, forgetLesson };

// A file is made, or read, outside the object.
const { REPORTS: _files, importBudget: _import, ...ofReports } = reports;

/** The operations that the Books object answers alone, each by its method of the same name. */
export const SERVED = {
  ...accounts,
  ...directory,
  ...ofExpenses,
  ...income,
  ...ofLessons,
  ...payments,
  ...ofReports,
  ...review,
};
