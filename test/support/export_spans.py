"""Sends one run to the address in OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, and prints the reply as the real schema reads it."""
import json

import requests
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor


def said(role: str, text: str) -> str:
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])


def show(reply: requests.Response, **_: object) -> None:
    partial = ExportTraceServiceResponse.FromString(reply.content).partial_success
    print(json.dumps([reply.status_code, reply.headers["content-type"], partial.rejected_spans, partial.error_message]))


session = requests.Session()
session.trust_env = False
session.hooks["response"].append(show)
provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(session=session)))
span = provider.get_tracer("test").start_as_current_span
chat = {
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": said("user", "Ticket: Paid twice"),
    "gen_ai.output.messages": said("assistant", "billing"),
    "gen_ai.usage.input_tokens": 10,
    "gen_ai.request.temperature": 0.5,
    "gen_ai.response.finish_reasons": ["stop"],
}
tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "café", "gen_ai.tool.call.result": False}
with span("agent", attributes={"gen_ai.operation.name": "invoke_agent"}):
    for attributes in (tool, chat):
        with span("step", attributes=attributes):
            pass
with span("no content", attributes={"gen_ai.operation.name": "chat"}):
    pass
provider.shutdown()
