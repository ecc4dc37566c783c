import type { Role } from "../../../src/shared/core/roles.ts";

/** Matched against "METHOD /path". The first rule that fits decides; a call that none fits is the operator's alone. */
const RULES: [call: RegExp, roles: Role[]][] = [
  [/^GET \/(v1\/(tokens|backup)|settings\/access)\b/, []],
  [/^(GET \/v1\/(status|me)|POST \/sign-out)$/, ["uploader", "trainer", "agent", "viewer", "treasurer"]],
  [/^POST \/v1\/documents$/, ["uploader", "treasurer"]],
  // An id is a hash of the file, so an uploader can ask only after a file that it has.
  [/^GET \/v1\/documents\/[^/]+$/, ["uploader", "trainer", "viewer", "treasurer"]],
  [/^GET \/v1\/agents\/[^/]+\/wrapper$/, ["agent", "trainer", "viewer", "treasurer"]],
  [/^POST \/v1\/(agents\/[^/]+\/runs|traces)$/, ["agent"]],
  [/^\w+ \/mcp$/, ["agent", "trainer", "treasurer"]],
  [/^POST \/v1\/verify$/, ["agent", "treasurer"]],
  [/^POST \/v1\/agents\/[^/]+\/inbox$/, ["treasurer"]],
  [/^POST \/v1\/actions\//, ["treasurer"]],
  [/^(?!GET)\w+ \/v1\/quickbooks(\/|$)/, ["treasurer"]],
  [/^POST \/escalate$/, ["trainer"]],
  [/^GET \/v1\//, ["trainer", "viewer", "treasurer"]],
  [/^(GET \/|POST \/v1\/sign-in-links$)/, ["viewer", "treasurer"]],
  [
    /^\w+ \/v1\/(documents|expenses|rows|review-notes|vendors|categories|history|accounts|months|imports|audits|repairs|settings|entities|examples|notices)(\/|$)/,
    ["treasurer"],
  ],
];

export function rolesFor(method: string, path: string): Role[] {
  const call = `${method === "HEAD" ? "GET" : method} ${path}`;
  return [...(RULES.find(([pattern]) => pattern.test(call))?.[1] ?? []), "operator"];
}
