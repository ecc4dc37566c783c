import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export const SERVICE_TOKEN = { client_id: "id.access", client_secret: "service-secret" };

type Fault = (response: ServerResponse) => void;
const page =
  (status: number, headers = {}): Fault =>
  (response) =>
    response.writeHead(status, { "content-type": "text/html", ...headers }).end("<html>Cloudflare</html>");

export const FAULTS = {
  redirect: page(302, { location: "/cdn-cgi/access/login" }),
  sign_in_page: page(200),
  access: page(403),
  origin_down: page(502),
  slow: page(524),
  tunnel_down: page(530),
  dropped: (response) => response.destroy(),
  cut_short: (response) => response.writeHead(200, { "content-length": 99 }).write('{"sta', () => response.destroy()),
} satisfies Record<string, Fault>;
export type FaultName = keyof typeof FAULTS;

/** Stands for Access and a Tunnel in front of `origin`. */
export async function startTunnel(origin: string) {
  const tunnel = {
    /** While set, nothing gets through. */
    down: null as FaultName | null,
    /** In turn, each spoils the answer to a request that the origin did get. Null lets one pass. */
    spoil: [] as (FaultName | null)[],
    requests: [] as string[],
    delivered: [] as { path: string; status: number; body: Buffer }[],
  };
  const server = createServer(async (request, response) => {
    const { url: path = "", headers } = request;
    const body = await buffer(request);
    tunnel.requests.push(path);
    const admitted =
      headers["cf-access-client-id"] === SERVICE_TOKEN.client_id &&
      headers["cf-access-client-secret"] === SERVICE_TOKEN.client_secret;
    if (!admitted) return FAULTS.access(response);
    if (tunnel.down) return FAULTS[tunnel.down](response);
    const passed = ["authorization", "content-type", "idempotency-key"].map((name) => [name, `${headers[name] ?? ""}`]);
    const answer = await fetch(origin + path, { method: "POST", headers: passed, body });
    const bytes = await answer.bytes();
    const spoiled = tunnel.spoil.shift();
    if (spoiled) return FAULTS[spoiled](response);
    tunnel.delivered.push({ path, status: answer.status, body });
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(tunnel, { url, close: () => void server.close().closeAllConnections() });
}
