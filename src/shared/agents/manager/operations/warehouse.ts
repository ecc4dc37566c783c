import { z } from "zod";
import { EntityQuery } from "../../../books/contracts/entities.ts";
import { Snapshot, TableQuery } from "../../../books/contracts/warehouse.ts";
import { operation, READERS } from "../../../core/operation.ts";

export const getSnapshot = operation({
  route: "GET /v1/snapshot",
  summary: "The books as they are now, in totals and exceptions",
  roles: READERS,
  query: EntityQuery,
  output: Snapshot,
  replies: { 200: "The latest, taken afresh if the books have changed" },
});

export const getStoredSnapshot = operation({
  route: "GET /v1/snapshots/{id}",
  summary: "A snapshot that a reply cites",
  roles: READERS,
  query: EntityQuery,
  output: Snapshot,
  replies: { 200: "As it was taken" },
});

export const readTable = operation({
  route: "GET /v1/warehouse/{table}",
  summary: "What the manager's read_qb_warehouse gives, for checking a reply",
  roles: READERS,
  params: z.object({ table: z.string().max(200) }),
  query: TableQuery.extend(EntityQuery.shape),
  output: z.looseObject({}),
  replies: { 200: "Totals, and a page of rows" },
});
