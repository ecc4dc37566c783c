import { randomUUID } from "node:crypto";
import { compile, type StandInAgent } from "./letta-agents.ts";
import { type Asked, play, type Script, USED } from "./letta-script.ts";

const BUILT_IN = ["Bash", "Write", "Edit", "memory"].map((name) => ({ name, description: name, parameters: {} }));

/** A conversation of the stand-in App Server, from its `runtime_start`. It lives as long as its socket. */
export function conversation(agent: StandInAgent, start, script: Script, send: (frame: object) => void) {
  const runtime = { agent_id: agent.id, conversation_id: start.conversation_id ?? `local-conv-${randomUUID()}` };
  const messages: Asked["messages"] = [];
  const waiting = new Map<string, (reply) => void>();
  const emit = (frame: object) => send({ ...frame, runtime });
  const delta = (message_type: string, fields: object) =>
    emit({ type: "stream_delta", delta: { message_type, ...fields } });
  let cancelled = false;

  async function use({ id, name, input }, offered: string[]) {
    if (!offered.includes(name)) return `Tool not found: ${name}. Available tools: ${offered.join(", ")}`;
    const request_id = `external-tool-${randomUUID()}`;
    const { promise, resolve } = Promise.withResolvers();
    waiting.set(request_id, resolve);
    const stalls = start.mode === "standard" && !start.execution_settings?.allowed_tools.includes(name);
    const type = stalls ? "control_request" : "external_tool_call_request";
    emit({ type, request_id, tool_call_id: id, tool_name: name, input });
    const { result, error } = await promise;
    return error ?? result.content.map(({ text }) => text).join("\n");
  }

  async function turn({ messages: [{ content }], client_tool_allowlist: allowed }) {
    const tools = [...BUILT_IN, ...start.external_tools.flatMap((group) => group.tools)]
      .filter(({ name }) => allowed?.includes(name) ?? true)
      .map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters }));
    agent.tags = [...new Set([...agent.tags, "origin:letta-code"])];
    messages.push({ role: "user", content });
    while (!cancelled) {
      emit({ type: "update_loop_status" });
      const asked = {
        agent: { id: agent.id, name: agent.name },
        prompt: compile(agent),
        messages: [...messages],
        tools,
      };
      const played = await play(script, asked);
      if (cancelled) break;
      if ("status" in played) {
        const message = `${played.status}: ${JSON.stringify({ message: played.message ?? "Scripted failure" })}`;
        delta("loop_error", { message });
        delta("error_message", { message, error_type: "local_backend_error", retryable: false });
        return { stop_reason: "error", error: JSON.stringify({ error: { error: { message } } }) };
      }
      const id = `ui-msg-${messages.length}`;
      for (const text of "text" in played ? [played.text.slice(0, 3), played.text.slice(3)] : []) {
        delta("assistant_message", { id, content: [{ type: "text", text }] });
      }
      delta("usage_statistics", {
        prompt_tokens: USED.input - USED.cached,
        completion_tokens: USED.output,
        cached_input_tokens: USED.cached,
        cache_write_tokens: 0,
      });
      delta("stop_reason", { stop_reason: "calls" in played ? "requires_approval" : "end_turn" });
      if (!("calls" in played)) return { stop_reason: "end_turn" };
      const calls = played.calls.map((call) => ({ id: `call_${randomUUID().slice(0, 8)}`, ...call }));
      const offered = tools.map(({ name }) => name);
      const results = await Promise.all(calls.map((call) => use(call, offered)));
      messages.push({ role: "assistant", content: "", tool_calls: calls });
      for (const [at, call] of calls.entries()) messages.push({ role: "tool", content: results[at], call_id: call.id });
    }
    return { stop_reason: "cancelled" };
  }

  return {
    runtime,
    input: async (payload) => emit({ type: "turn_finished", turn_id: randomUUID(), ...(await turn(payload)) }),
    reply: (frame) => waiting.get(frame.request_id)?.(frame),
    cancel() {
      cancelled = true;
    },
  };
}
