import { commandsPage } from "./commands.ts";
import { routesPage } from "./routes.ts";
import { variablesPage } from "./variables.ts";

/** The pages of the manual that are made from declarations. */
export const GENERATED: Record<string, () => string | Promise<string>> = {
  "docs/reference/commands.md": commandsPage,
  "docs/reference/routes.md": routesPage,
  "docs/reference/variables.md": variablesPage,
};
