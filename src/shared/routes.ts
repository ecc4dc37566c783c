// The part of the composition root that only the api loads: every module's handlers.

import { handlers as accessTokens } from "./access/handlers/tokens.ts";
import { handlers as managerActions } from "./agents/manager/handlers/actions.ts";
import { handlers as managerChannels } from "./agents/manager/handlers/channels.ts";
import { handlers as managerInbox } from "./agents/manager/handlers/inbox.ts";
import { handlers as managerLibrary } from "./agents/manager/handlers/library.ts";
import { handlers as managerWarehouse } from "./agents/manager/handlers/warehouse.ts";
import { handlers as mazdaDryRun } from "./agents/mazda/handlers/dry-run.ts";
import { handlers as suzukiEscalate } from "./agents/suzuki/handlers/escalate.ts";
import { handlers as suzukiEscalations } from "./agents/suzuki/handlers/escalations.ts";
import { handlers as trainerReviews } from "./agents/trainer/handlers/reviews.ts";
import type { App } from "./app.ts";
import { handlers as backup } from "./backup/handlers/backup.ts";
import { handlers as backupRestore } from "./backup/handlers/restore.ts";
import { handlers as booksAccounts } from "./books/handlers/accounts.ts";
import { handlers as booksDirectory } from "./books/handlers/directory.ts";
import { handlers as booksExpenses } from "./books/handlers/expenses.ts";
import { handlers as booksMonths } from "./books/handlers/months.ts";
import { handlers as booksPayments } from "./books/handlers/payments.ts";
import type { Handler } from "./core/handler.ts";
import { handlers as documents } from "./documents/handlers/documents.ts";
import { handlers as documentsEntities } from "./documents/handlers/entities.ts";
import { handlers as documentsExamples } from "./documents/handlers/examples.ts";
import { handlers as documentsExports } from "./documents/handlers/exports.ts";
import { handlers as documentsImports } from "./documents/handlers/imports.ts";
import { handlers as documentsRefiling } from "./documents/handlers/refiling.ts";
import { handlers as documentsUploads } from "./documents/handlers/uploads.ts";
import { handlers as fleet } from "./fleet/handlers.ts";
import { handlers as loop } from "./loop/handlers.ts";
import { handlers as mcp } from "./mcp/handlers/mcp.ts";
import { handlers as models } from "./models/handlers.ts";
import { handlers as quickbooksConnection } from "./quickbooks/handlers/connection.ts";
import { handlers as quickbooksMappings } from "./quickbooks/handlers/mappings.ts";
import { handlers as workNotices } from "./work/handlers/notices.ts";
import { handlers as workUpkeep } from "./work/handlers/upkeep.ts";

export const HANDLERS: Handler<App>[] = [
  accessTokens,
  managerActions,
  managerChannels,
  managerInbox,
  managerLibrary,
  managerWarehouse,
  mazdaDryRun,
  suzukiEscalate,
  suzukiEscalations,
  trainerReviews,
  backup,
  backupRestore,
  booksAccounts,
  booksDirectory,
  booksExpenses,
  booksMonths,
  booksPayments,
  documents,
  documentsEntities,
  documentsExamples,
  documentsExports,
  documentsImports,
  documentsRefiling,
  documentsUploads,
  fleet,
  loop,
  mcp,
  models,
  quickbooksConnection,
  quickbooksMappings,
  workNotices,
  workUpkeep,
].flat();
