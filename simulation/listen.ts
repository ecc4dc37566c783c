import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Listener {
  url: string;
  close(): void;
}

/** A server on loopback. A request that its killed sender left unfinished is not handled. */
export async function listen(
  handle: (request: IncomingMessage, body: Buffer<ArrayBuffer>, response: ServerResponse) => Promise<unknown> | unknown,
): Promise<Listener> {
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => null);
    // Without keep-alive, or a client would take a cut connection for an idle one and send the request again itself.
    if (body) await handle(request, Buffer.from(body), response.setHeader("connection", "close"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
