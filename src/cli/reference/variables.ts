import { VARIABLE_GROUPS } from "../variables.ts";
import { code, page, table } from "./markdown.ts";

const CONVENTIONS = `None is needed to keep books on your own machine. Set them in the shell that runs \`mazda serve\`; an empty one counts as
unset. \`mazda doctor\` finds misspelt names and malformed values. [Connecting services](../operate/services.md) has the
steps for each service.

[A deploy](../operate/deploy.md) makes each variable a secret of the Workers that read it: api, scheduler and objects.
Those that the executor reads go in its own file on the private host.`;

export const variablesPage = (): string =>
  page("Variables", [
    CONVENTIONS,
    ...Object.entries(VARIABLE_GROUPS).flatMap(([heading, variables]) => [
      `## ${heading}`,
      table(
        ["Variable", "What it holds", "Read by"],
        variables.map(({ name, about, fallback, readers }) => [
          code(name),
          fallback ? `${about}. Default: ${code(fallback)}` : about,
          readers.join(", "),
        ]),
      ),
    ]),
  ]);
