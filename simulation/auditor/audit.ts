import { auditDocuments, auditExpenses, auditNotes } from "./books.ts";
import { auditCaps } from "./caps.ts";
import { auditDeals, auditMonths } from "./chapter.ts";
import type { Finding, RunRecord } from "./record.ts";
import { auditRevisions } from "./revisions.ts";
import { auditRuns } from "./runs.ts";
import { auditActions, auditMessages, auditNotices } from "./sends.ts";
import { auditHunts, auditJobs } from "./work.ts";

const AUDITS = [
  auditDocuments,
  auditExpenses,
  auditNotes,
  auditDeals,
  auditMonths,
  auditRuns,
  auditRevisions,
  auditMessages,
  auditNotices,
  auditActions,
  auditCaps,
  auditHunts,
  auditJobs,
];

export const audit = (record: RunRecord): Finding[] => AUDITS.flatMap((each) => [...each(record)]);
