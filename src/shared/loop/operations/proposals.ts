import { z } from "zod";
import { IdParam, operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Draft } from "../contracts/command.ts";
import { Proposal, ProposalStatus } from "../contracts/proposal.ts";
import { AgentParam } from "./agents.ts";
import { htmlReply } from "./runs.ts";

const Reason = z.string().trim().max(4_000).nullish();
const ApproveBody = z.object({ unproven_reason: Reason });
const RejectBody = z.object({ reason: Reason });

export const listProposals = operation({
  route: "GET /v1/agents/{agent}/proposals",
  summary: "An agent's proposals, newest first",
  roles: READERS,
  params: AgentParam,
  query: PageQuery.extend({ status: ProposalStatus.optional() }),
  output: pageOf(Proposal),
  replies: { 200: "A page of proposals" },
});

export const addProposal = operation({
  route: "POST /v1/agents/{agent}/proposals",
  summary: "Propose an edit to the active wrapper; it is tested like any other",
  roles: [],
  params: AgentParam,
  input: Draft,
  output: IdParam,
  replies: { 202: "Filed; the same edit as an open proposal's gives that one's id" },
});

export const getProposal = operation({
  route: "GET /v1/proposals/{id}",
  summary: "A proposal, with its experiment and gates",
  roles: READERS,
  output: Proposal,
  replies: { 200: "The proposal" },
});

export const getProposalReport = operation({
  route: "GET /v1/proposals/{id}/report",
  summary: "A proposal as a page for its approver",
  roles: READERS,
  replies: { 200: htmlReply },
});

export const approveProposal = operation({
  route: "POST /v1/proposals/{id}/approve",
  summary: "Activate a proposal that awaits approval, or an inconclusive one with an `unproven_reason`",
  roles: [],
  input: ApproveBody,
  optional: true,
  output: Proposal,
  replies: { 200: "The proposal, now active" },
});

export const rejectProposal = operation({
  route: "POST /v1/proposals/{id}/reject",
  summary: "Turn down a proposal that is still open",
  roles: [],
  input: RejectBody,
  optional: true,
  output: Proposal,
  replies: { 200: "The proposal, now rejected" },
});
