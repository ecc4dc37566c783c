import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** A status with its headers, or null to leave the request unanswered. */
type Answer = [number, Record<string, string>?] | null;

/** A webhook receiver on loopback. It gives the `answers` in turn, and then 200. */
export async function startReceiver() {
  const received: { path: string; headers: Record<string, string>; body: string; at: number }[] = [];
  const answers: Answer[] = [];
  const server = createServer(async (request, response) => {
    const headers = request.headers as Record<string, string>;
    received.push({ path: request.url ?? "", headers, body: await text(request), at: Date.now() });
    const answer: Answer | undefined = answers.length > 0 ? answers.shift() : [200];
    if (answer) response.writeHead(answer[0], answer[1]).end("ok");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks/key`;
  function close() {
    server.closeAllConnections();
    server.close();
  }
  return { url, received, answers, close };
}
