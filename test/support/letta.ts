import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import type { MemoryFile, ToolDescription } from "../../src/shared/loop/contracts/wrapper.ts";
import { agentCommands, fileContent, newAgent, type StandInAgent } from "./letta-agents.ts";
import type { Script } from "./letta-script.ts";
import { sharedSettings } from "./letta-settings.ts";
import { conversation } from "./letta-turn.ts";

export { type Asked, type Played, type Script, USED } from "./letta-script.ts";

type ByHand = { name: string; system?: string; tags?: string[]; files?: MemoryFile[]; tools?: ToolDescription[] };

/** A stand-in for Letta's App Server, on loopback, with `script` as its model. Give the executor `variables`. */
export async function startLetta({ script = () => ({ text: "Done." }) }: { script?: Script } = {}) {
  const token = "letta-test-token";
  const agents = new Map<string, StandInAgent>();
  /** Every frame received, oldest first. */
  const requests: ({ type: string } & Record<string, unknown>)[] = [];
  /** Commands of these types get no reply, as those get none that the real server does not know. */
  const ignored = new Set<string>();
  /** Commands of these types fail. */
  const failing = new Set<string>();
  const shared = agentCommands(agents);
  const settings = sharedSettings();

  function serve(ws: WebSocket) {
    const send = (frame: object) => ws.send(JSON.stringify(frame), () => null);
    const open = new Map<string, ReturnType<typeof conversation>>();
    const commands = {
      ...shared,
      ...settings.commands,
      runtime_start(start) {
        const { id } = shared.agent_retrieve(start).agent;
        const started = conversation(agents.get(id), start, script, send);
        const { runtime } = started;
        open.set(runtime.conversation_id, started);
        if (start.cwd) settings.move(runtime, start.cwd);
        const device_status = { memory_directory: `/home/agents/${id}/memory` };
        queueMicrotask(() => send({ type: "update_device_status", runtime, device_status }));
        return { runtime };
      },
      input({ runtime, payload }) {
        queueMicrotask(() => open.get(runtime.conversation_id).input(payload));
        return { type: "input_accepted", accepted: true, disposition: "started" };
      },
      abort_message({ runtime }) {
        open.get(runtime.conversation_id).cancel();
        return { aborted: true };
      },
    };
    ws.on("close", () => {
      for (const each of open.values()) each.cancel();
    });
    ws.on("message", (data) => {
      const frame = JSON.parse(String(data));
      requests.push(frame);
      if (frame.type === "external_tool_call_response") for (const each of open.values()) each.reply(frame);
      if (!Object.hasOwn(commands, frame.type) || ignored.has(frame.type)) return;
      const head = { type: `${frame.type}_response`, request_id: frame.request_id };
      send({ type: "update_loop_status" });
      try {
        if (failing.has(frame.type)) throw new Error("Scripted failure");
        for (const fields of [commands[frame.type](frame)].flat()) send({ ...head, success: true, ...fields });
      } catch (error) {
        send({ ...head, success: false, error: error.message });
      }
    });
  }

  const server = createServer((request, response) => response.writeHead(request.url === "/readyz" ? 200 : 404).end());
  const sockets = new WebSocketServer({
    server,
    path: "/ws",
    verifyClient: ({ req }) => req.headers.authorization === `Bearer ${token}`,
  }).on("connection", serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const url = `ws://127.0.0.1:${port}`;

  /** Drops every socket and stops listening. The agents are kept. */
  async function stop() {
    const closed = new Promise((resolve) => server.close(resolve));
    for (const ws of sockets.clients) ws.terminate();
    server.closeAllConnections();
    await closed;
  }

  /** Changes one memory file behind Mazda's back. With null, removes it. */
  function setFile(id: string, name: string, text: string | null, description = "Written by hand") {
    const { files } = agents.get(id);
    if (text === null) files.delete(`system/${name}.md`);
    else files.set(`system/${name}.md`, fileContent({ description, text }));
  }

  return {
    url,
    token,
    variables: { MAZDA_LETTA_URL: url, MAZDA_LETTA_TOKEN: token, MAZDA_LETTA_MODEL: "openai-compatible/scripted" },
    agents,
    requests,
    ignored,
    failing,
    setFile,
    provider: settings.provider,
    reflection: settings.reflection,
    /** Makes an agent as someone other than Mazda would, with reflection on. Gives its id. */
    addAgent({ files = [], ...rest }: ByHand) {
      const agent = newAgent(rest);
      agents.set(agent.id, agent);
      for (const { name, text, description } of files) setFile(agent.id, name, text, description);
      return agent.id;
    },
    stop,
    /** Listens again, at the same address. */
    start: async () => void (await once(server.listen(port, "127.0.0.1"), "listening")),
    close: stop,
  };
}

export type StandInLetta = Awaited<ReturnType<typeof startLetta>>;
