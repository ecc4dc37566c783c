// The part of the composition root that only the api loads: every module's handlers.

import { handlers as accessTokens } from "./access/handlers.ts";
import { handlers as manager } from "./agents/manager/handlers.ts";
import { handlers as mazda } from "./agents/mazda/handlers.ts";
import { handlers as registered } from "./agents/registered/handlers.ts";
import { handlers as suzuki } from "./agents/suzuki/handlers.ts";
import { handlers as trainer } from "./agents/trainer/handlers.ts";
import type { App } from "./app.ts";
import { handlers as backup } from "./backup/handlers.ts";
import { handlers as books } from "./books/handlers.ts";
import type { Handler } from "./core/handler.ts";
import { handlers as documentsBooks } from "./documents/handlers/books.ts";
import { handlers as documents } from "./documents/handlers/documents.ts";
import { handlers as documentsMonths } from "./documents/handlers/months.ts";
import { handlers as documentsReports } from "./documents/handlers/reports.ts";
import { handlers as fleet } from "./fleet/handlers.ts";
import { handlers as loop } from "./loop/handlers.ts";
import { handlers as mcp } from "./mcp/handlers.ts";
import { handlers as models } from "./models/handlers.ts";
import { handlers as quickbooks } from "./quickbooks/handlers.ts";
import { handlers as work } from "./work/handlers.ts";

export const HANDLERS: Handler<App>[] = [
  accessTokens,
  manager,
  mazda,
  registered,
  suzuki,
  trainer,
  backup,
  books,
  documentsMonths,
  documents,
  documentsBooks,
  documentsReports,
  fleet,
  loop,
  mcp,
  models,
  quickbooks,
  work,
].flat();
