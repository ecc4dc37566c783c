import type { Json, Server } from "./server.ts";

export const FAMILIES =
  `Abara Brandt Castano Dimitrov Eklund Farouk Gallo Haddad Ivanov Jansen Kimura Lindqvist Moreau Novak
  Okafor Pereira Quist Rossi Sandoval Tanaka Ueda Varga Weiss Yilmaz`.split(/\s+/);

let rowCount = 0;

/** Posts a statement of these rows, each money out and of an amount of its own. */
export function postRows(server: Server, descriptions: string[], { month = "2025-03", query = "" } = {}) {
  const rows = descriptions.map((text) => `${month}-14,${text},-${20 + ++rowCount}.37`);
  return server.ingest(["Date,Description,Amount", ...rows].join("\n"), `account=checking&${query}`);
}

export const listed = async (server: Server, path: string): Promise<Json[]> =>
  (await server.get(`${path}${path.includes("?") ? "&" : "?"}limit=1000`)).items;

export const casesOf = (server: Server) => listed(server, "/v1/agents/mazda/cases");

/** Studies the cases, and gives the newest proposal once it has been tested. */
export async function improved(server: Server): Promise<Json> {
  await server.ok("POST", "/v1/agents/mazda/improve");
  await server.idle();
  const [newest] = await listed(server, "/v1/agents/mazda/proposals");
  return newest && server.get(`/v1/proposals/${newest.id}`);
}
