import { z } from "zod";
import { EntityKey, EntityQuery } from "../../books/contracts/entities.ts";
import { Snapshot, TableQuery } from "../../books/contracts/warehouse.ts";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Controls } from "../../loop/contracts/controls.ts";
import { ActionQuery, BlanketRule, NewBlanketRule, ShownAction } from "./contracts/actions.ts";
import { ChannelState, MailReceipt } from "./contracts/channels.ts";
import { LibraryDocument, LibraryVersion, Passage, RulesEdit, Shelved, StandingRules } from "./contracts/library.ts";
import { Letter, MAX_MESSAGE_CHARACTERS, NewRating, Rating, Reply } from "./contracts/mailbox.ts";

const Label = z.string().min(1).max(320);
const Message = z.object({
  id: z.union([Label, z.int()]).describe("Sent again, it is not answered again"),
  from: Label,
  text: z.string().trim().min(1).max(MAX_MESSAGE_CHARACTERS),
  thread: Label.optional().describe("Messages that share it are one conversation; its own id unless given"),
});
const SelectedBooks = z.object({
  entity: EntityKey.optional().describe("The books to answer from. Unless given, its thread's, or those that it names"),
});
const Received = z.object({ id: z.string(), duplicate: z.boolean().describe("Whether the id had been seen") });
const Exchange = z.object({ message: Letter, reply: Reply.nullable() }).meta({ id: "Exchange" });
const ThreadQuery = PageQuery.extend({ thread: Label.optional() });
const ControlsNow = z.object({ ...Controls.shape, impact_today_cents: z.int() });

export const sendMessage = operation({
  route: "POST /v1/agents/{agent}/inbox",
  summary: "Send a manager a message; an id is handled once",
  description:
    "Messages of one thread are answered in order, each with the last ten before it. With no model, a spent cap " +
    "or the kill switch on, a message waits and says why. One whose job fails four times is `failed`, and `POST " +
    "/v1/failures/{id}/retry` answers it anew.",
  roles: ["treasurer"],
  query: SelectedBooks,
  input: Message,
  output: Received,
  replies: { 202: "Stored, and to be answered" },
});

export const listMessages = operation({
  route: "GET /v1/agents/{agent}/inbox",
  summary: "A manager's messages, newest first, each with its reply",
  roles: READERS,
  query: ThreadQuery,
  output: pageOf(Exchange),
  replies: { 200: "A page of exchanges" },
});

export const getMessage = operation({
  route: "GET /v1/agents/{agent}/inbox/{id}",
  summary: "A message with its reply, or with what it waits for",
  roles: READERS,
  output: Exchange,
  replies: { 200: "The exchange" },
});

export const listReplies = operation({
  route: "GET /v1/agents/{agent}/replies",
  summary: "A manager's replies, that of the newest message first",
  description:
    "Code writes each figure with its label and a numbered source, and a line on what was done. Sources are whole " +
    "addresses once `MAZDA_PUBLIC_URL` is set. A draft that types a number of its own goes back to the model " +
    "once, and is then replaced by the figures that were read. Digits are caught in every script, and numbers in " +
    "words in eleven languages. In live mode, a reply to the inbox is sent by being listed.",
  roles: READERS,
  query: ThreadQuery,
  output: pageOf(Reply),
  replies: { 200: "A page of replies" },
});

export const getControls = operation({
  route: "GET /v1/agents/{agent}/controls",
  summary: "An agent's mode, kill switch and impact cap",
  roles: READERS,
  output: ControlsNow,
  replies: { 200: "The controls" },
});

export const changeControls = operation({
  route: "PATCH /v1/agents/{agent}/controls",
  summary: "Go live or back to shadow mode, throw the kill switch, or set the impact cap. It is audited",
  roles: [],
  input: Controls.partial(),
  output: ControlsNow,
  replies: { 200: "The controls" },
});

export const rateReply = operation({
  route: "POST /v1/agents/{agent}/replies/{message_id}/rating",
  summary: "Rate a reply, or change its rating. It makes a case",
  description:
    "The case keeps the results of the run's tools. In an experiment a call with other arguments reads today's " +
    "books, so an old case may become one that no wrapper can win. A new reply is right or wrong as a whole: by " +
    "its amounts where they decide, and else by the model's grade. After a bad rating with no comment or " +
    "`better_text`, any other reply ties. A bad rating also counts against a revision that is being watched.",
  roles: [],
  params: z.object({ agent: z.string(), message_id: z.string() }),
  input: NewRating,
  output: Rating,
  replies: { 200: "The rating" },
});

const Envelope = z.object({
  from: z.string().max(320).optional().describe("The envelope's sender; otherwise the From header"),
  to: z.string().max(320).optional().describe("The mailbox; needed only where there are several"),
  vouched: z.stringbool().optional().describe("You answer for its sender, so it needs no result from Cloudflare"),
});

export const listChannels = operation({
  route: "GET /v1/channels",
  summary: "The state of each way to reach a manager",
  description:
    "Mattermost is read each minute, from the bot's first start or its joining a channel, and catches up after " +
    "downtime. Edits, and posts by bots, webhooks or the system, are ignored. A listed username stays with the " +
    "first account that asks under it; to let in another, list its id. A refused token or a redirect raises a " +
    "notice at once, and any other fault after five polls.",
  roles: READERS,
  query: PageQuery,
  output: pageOf(ChannelState),
  replies: { 200: "Every channel" },
});

export const receiveEmail = operation({
  route: "POST /v1/channels/email",
  summary: "Take in an e-mail, as if Cloudflare had delivered it",
  description:
    "The envelope's sender and the From address must both be in `MAZDA_EMAIL_SENDERS`. Unless it is `vouched`, " +
    "the topmost Authentication-Results must be Cloudflare's and report a pass; that header's signature is not " +
    "checked. Never vouch in a script that passes on whatever arrives.\n\n" +
    "Its text, without quoted history or signature, is one question for each Message-ID. Up to 100 attachments " +
    "become documents of the default entity. With none, so does a text that has a line such as `Total: 12.50` and " +
    "no question mark before it. A picture under 20 KB, or under 200 KB and named like a logo, may be left out. " +
    "An auto-reply or a list's mail gets no answer, and a bounce is dropped. An answer goes to the From address " +
    "alone, and at most once.",
  roles: [],
  query: Envelope,
  body: {
    description: "The raw message, up to 25 MB",
    content: { "message/rfc822": { schema: { type: "string", format: "binary" } } },
  },
  output: MailReceipt,
  replies: { 202: "What became of it" },
});

export const listActions = operation({
  route: "GET /v1/actions",
  summary: "What agents have suggested, newest first",
  description:
    "An action is filed only by a run that answers a message, in shadow mode too, and the same suggestion again " +
    "is the same action. `status` says how far the decision has got; `books` and `quickbooks` say what it " +
    "changed, so `done` does not mean that QuickBooks has it. The impact cap adds all currencies as they are. " +
    "`tool` is `suggest_categorization`, `flag_reconciliation_break` or `draft_intercompany_settlement`. No agent " +
    "can call `post_categorization_to_qb`: only an approval posts.",
  roles: READERS,
  query: ActionQuery,
  output: pageOf(ShownAction),
  replies: { 200: "A page of actions" },
});

export const getAction = operation({
  route: "GET /v1/actions/{id}",
  summary: "One action",
  roles: READERS,
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const approveAction = operation({
  route: "POST /v1/actions/{id}/approve",
  summary: "Approve an action, and post it",
  description:
    "It is 409, and the action stays pending, if the expense's amount, currency, date, vendor, description or " +
    "category has changed, if it was voided or itemised, or if the `basis` of a break or a settlement has " +
    "changed. A second decision is 409 too. No token that bears the preparing agent's name may approve. A " +
    "category goes into the books at once; with QuickBooks connected, the action stays `approved` until that has " +
    "it. Approving a break or a settlement only puts it on record.",
  roles: ["treasurer"],
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const rejectAction = operation({
  route: "POST /v1/actions/{id}/reject",
  summary: "Turn an action down",
  roles: ["treasurer"],
  input: z.object({ reason: z.string().trim().max(1_000).nullish() }),
  optional: true,
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const reverseAction = operation({
  route: "POST /v1/actions/{id}/reverse",
  summary: "Put back what an approved action changed, in the books and in QuickBooks",
  description:
    "It is refused in a closed month, and never replaces a category that a person has chosen since. An action " +
    "that is reversed before it is `done` becomes `rejected`.",
  roles: ["treasurer"],
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const retryAction = operation({
  route: "POST /v1/actions/{id}/retry",
  summary: "Try a blocked action again now, or send to QuickBooks one that reached only the books",
  description:
    "A blocked action is also tried every ten minutes. None is sent if its expense's amount, date, vendor or " +
    "category has changed since.",
  roles: ["treasurer"],
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const abandonAction = operation({
  route: "POST /v1/actions/{id}/abandon",
  summary: "Stop trying what is blocked, and leave QuickBooks as it is",
  roles: ["treasurer"],
  output: ShownAction,
  replies: { 200: "The action as it is now" },
});

export const listBlanketRules = operation({
  route: "GET /v1/blanket-rules",
  summary: "The rules that approve a suggested category in advance, newest first, revoked ones too",
  roles: READERS,
  query: PageQuery,
  output: pageOf(BlanketRule),
  replies: { 200: "A page of rules" },
});

export const addBlanketRule = operation({
  route: "POST /v1/blanket-rules",
  summary: "Approve in advance the categories that a live agent suggests within these limits",
  description: "Its approval is checked like a person's, but teaches the books no lesson about the vendor.",
  roles: [],
  input: NewBlanketRule,
  output: BlanketRule,
  replies: { 201: "The rule" },
});

export const revokeBlanketRule = operation({
  route: "DELETE /v1/blanket-rules/{id}",
  summary: "Revoke a blanket rule. What it has approved stays",
  roles: [],
  output: BlanketRule,
  replies: { 200: "The revoked rule" },
});

export const Named = z.object({ name: z.string("expected the document's name").trim().min(1).max(255) });
const SearchQuery = z.object({ q: z.string().max(2_000), limit: z.coerce.number().int().min(1).max(50).default(10) });

export const addLibraryFile = operation({
  route: "POST /v1/library",
  summary:
    "Add one of the organisation's own documents, or replace the one of the same name, which is kept as a version",
  description:
    "It takes text, Markdown, HTML, PDF and DOCX, and a scan if there is an executor. Only the text is kept. The " +
    "limits are 1,000 documents, each of 25 MB, 2,000,000 characters and 500 pages.",
  roles: [],
  query: Named.partial(),
  file: true,
  output: Shelved,
  replies: { 200: "It can be searched" },
});

export const listLibrary = operation({
  route: "GET /v1/library",
  summary: "The organisation's own documents",
  roles: READERS,
  query: PageQuery,
  output: pageOf(LibraryDocument),
  replies: { 200: "A page of documents" },
});

export const searchLibrary = operation({
  route: "GET /v1/library/search",
  summary: "The passages that best fit some plain words",
  description:
    "Passages of up to 1,000 characters are ranked by the words that they share with the query. It knows English " +
    "endings and no synonyms, and needs spaces between words.",
  roles: READERS,
  query: SearchQuery,
  output: pageOf(Passage),
  replies: { 200: "Best first" },
});

export const removeLibraryFile = operation({
  route: "DELETE /v1/library/{id}",
  summary: "Take a document out of the library",
  roles: [],
  output: LibraryDocument,
  replies: { 200: "The document that is gone" },
});

export const listLibraryVersions = operation({
  route: "GET /v1/library/versions",
  summary: "The texts that a file of the same name has replaced",
  roles: READERS,
  query: PageQuery,
  output: pageOf(LibraryVersion),
  replies: { 200: "Newest first" },
});

export const restoreLibraryVersion = operation({
  route: "POST /v1/library/versions/{id}/restore",
  summary: "Put an earlier text back; with another `name`, beside the one that replaced it",
  roles: [],
  input: Named.partial().strict(),
  output: Shelved,
  replies: { 200: "It can be searched" },
});

export const deleteLibraryVersion = operation({
  route: "DELETE /v1/library/versions/{id}",
  summary: "Delete an earlier text for good",
  roles: [],
  output: LibraryVersion,
  replies: { 200: "The version that is gone" },
});

export const getRules = operation({
  route: "GET /v1/rules",
  summary: "The managers' standing rules",
  roles: READERS,
  query: z.object({ version: z.coerce.number().int().min(0).optional() }),
  output: StandingRules,
  replies: { 200: "The newest, unless a version is given" },
});

export const putRules = operation({
  route: "PUT /v1/rules",
  summary: "Write a new version of the standing rules",
  roles: [],
  input: RulesEdit,
  output: StandingRules,
  replies: { 200: "The newest version" },
});

export const listRuleVersions = operation({
  route: "GET /v1/rules/versions",
  summary: "Every version of the standing rules",
  roles: READERS,
  query: PageQuery,
  output: pageOf(StandingRules),
  replies: { 200: "Newest first" },
});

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
  summary: "A table of the books as the manager reads it, for checking a reply",
  description:
    "The tables are `expenses`, `uncategorised`, `unreconciled`, `missing_receipt`, `vendors`, `categories`, " +
    "`months`, `deposits`, `transfers`, `unsorted`, `statements`, `review_notes`, and QuickBooks' extracts such " +
    "as `quickbooks_purchases`, which are never added to the books' sums. `totals` covers every row that matches. " +
    "A result stays under 20,000 characters, and `left_out` says what was cut.",
  roles: READERS,
  params: z.object({ table: z.string().max(200) }),
  query: TableQuery.extend(EntityQuery.shape),
  output: z.looseObject({}),
  replies: { 200: "Totals, and a page of rows" },
});
