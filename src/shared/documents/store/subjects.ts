import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { kindsReadBy } from "../../finance/contracts/kinds.ts";
import type { Subjects } from "../../loop/contracts/subjects.ts";
import { documents } from "../tables/documents.ts";

const ofDocument = <Value>(id: SQLWrapper | string, value: SQLWrapper): SQL<Value | null> =>
  sql`(select ${value} from ${documents} where ${documents.id} = ${id})`;

/** Documents, as what the loop's runs are about. */
export const DOCUMENTS_AS_SUBJECTS: Subjects = {
  of: ({ id, subject, input }) => ({
    known: sql`(${ofDocument(subject, documents.id)} is not null)`,
    byWrapper: sql`${input} ->> 'kind' in ${kindsReadBy("purchase")}`,
    posted: ofDocument(subject, sql`${documents.run_id} = ${id} and ${documents.status} = 'posted'`),
    corrected: ofDocument(subject, documents.corrected),
    name: ofDocument(subject, documents.name),
    entity: ofDocument(subject, documents.entity),
  }),
  latestRun: (id) => ofDocument(id, documents.run_id),
  // The receipt lacked only a known vendor.
  excused: "missed_vendor_key",
};
