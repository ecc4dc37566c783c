import { EntityQuery } from "../../books/contracts/entities.ts";
import { operation, READERS } from "../../core/operation.ts";
import { DocumentKind } from "../../finance/contracts/kinds.ts";
import { DryRun } from "../../fleet/contracts/fleet.ts";

const FileQuery = EntityQuery.extend({ kind: DocumentKind.optional() });

export const describeFleetRun = operation({
  route: "GET /v1/fleet/dry-run",
  summary: "What the fleet is sent with any receipt",
  roles: READERS,
  query: EntityQuery,
  output: DryRun,
  replies: { 200: "What would be sent to whom" },
});

export const dryRunFleet = operation({
  route: "POST /v1/fleet/dry-run",
  replyNotKept: true,
  summary: "What the fleet would be sent for this file; no model is called and nothing is stored",
  description: "While OCR is at work it answers 503 with Retry-After; the same request then joins that work.",
  roles: [],
  query: FileQuery,
  file: true,
  output: DryRun,
  replies: { 200: "What would be sent to whom" },
});
