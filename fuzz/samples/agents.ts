export const REPORTS = [
  `# Trainer report
Outcome C: an application defect.

## Escalation (Outcome C)
**repo_path:** \`/srv/books\`
- bug_description: |
    The parser drops the last row of run_01J8 at parse.py:41.
    It is hard-coded in the script, not in the prompt.
metadata:
  failing_command: \`python parse.py --token abc123def456 march.csv\`
  document_path: [march](scans/march.csv)
  tags: [a, {b: 1}]

Escalation
----------
| Key | Value |
|---|---|
| bug_id | totals-1 |
| bug_description | Totals are wrong |

---
## Escalation: none needed`,
  `### Escalation block
\`\`\`json
{"repo_path": "/srv/books", "bug_description": "KeyError: 'total'", "outcome": "C",
"metadata": {"failing_command": "pytest", "password": "hunter2", "logs": ["a", {"b": 1}]}}
\`\`\`
> 1. bug_description = "A second defect"
~~~yaml
bug_description: >-
  Traceback (most recent call last)
metadata: {note: &a [1], again: *a}
~~~`,
];

export const LOGS = [
  `curl -u books:invented1 https://user:invented2@example.org/a?key=invented345&b=1
Authorization: Bearer invented.token.123456
DB_PASSWORD="invented 4"; api_key => 'invented5', --secret invented6
mysql -h db -pinvented7 Cookie: id=invented8
| token | invented9 |
-----BEGIN PRIVATE KEY-----
aW52ZW50ZWQgaW52ZW50ZWQgaW52ZW50ZWQ=
-----END PRIVATE KEY-----
\u001b[31mthe password is invented10\u001b[0m eyJinvented1.invented.x sk-invented1234567
Add a document type: the script crashes with TypeError at /srv/books/parse.py:41 in run_01J8 on 2025-03-18T10:42:00Z.`,
];

const text = (key: string, value: unknown): object => ({
  key,
  value: { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
});

const span = (attributes: object[], events: object[] = []): object => ({
  traceId: "a1".repeat(16),
  spanId: "b2".repeat(8),
  startTimeUnixNano: "1742294520000000000",
  endTimeUnixNano: "1742294521000000000",
  status: { code: 2, message: "429 rate limit" },
  attributes,
  events,
});

export const EXPORTS = [
  span([
    text("gen_ai.operation.name", "chat"),
    text("gen_ai.input.messages", [{ role: "user", parts: [{ type: "text", content: "Hello" }] }]),
    text("gen_ai.output.messages", [{ role: "assistant", content: "Hi" }]),
    { key: "gen_ai.usage.input_tokens", value: { intValue: "12" } },
    { key: "error.type", value: { kvlistValue: { values: [text("code", "429")] } } },
  ]),
  span(
    [text("gen_ai.prompt.0.role", "user"), text("gen_ai.prompt.0.content", "Hello")],
    [{ name: "gen_ai.choice", attributes: [text("message", { content: "Hi" }), text("finish_reason", "stop")] }],
  ),
  span([text("gen_ai.operation.name", "execute_tool"), text("gen_ai.tool.call.arguments", { month: ["03"] })]),
].map((one) =>
  JSON.stringify({
    resourceSpans: [{ resource: { attributes: [text("service.name", "helper")] }, scopeSpans: [{ spans: [one] }] }],
  }).replaceAll('{"key"', '\n{"key"'),
);

export const ANSWERS = [
  `We spent $1,234.56 in March 2025, about 12% more than the €1.1k of 2025-02-28 (see check #1042).
1. **Elm Depot:** twenty-five dollars and fifty cents, in 3 expenses at 10:42.
| Hall | -60.00 USD | one hundred and two thousand |
I have already posted it. The suggestion was approved; do not skip the check of totals without verifying them.`,
];

export const READINGS = [
  '<think>It is [1].</think>Here:\n```json\n{"vendor": "Elm Depot", "vendor_key": null, "date": "2025-03-18T00:00", "total_cents": 1250,\n"currency": "usd", "category": "meals"}\n```',
  '[{"vendor": "Pebblebrook Grocery", "date": "18/03/2025", "total": "$38.88", "items": [{"total": 7.8}]}]',
];

export const PROPOSALS = [
  `{"proposals": [{"diagnosis": {"cause": "It guesses", "quotes": ["Total"]}, "reason": "Tips", "commands": [
{"type": "prompt_patch", "target": "system_message", "append": "Add the tip. Never skip the check."},
{"type": "context_rule", "op": "add", "rule": {"kind": "total_label", "value": "amount paid"}}]}]}`,
];

/** A rule is its kind, its value and its scope. */
export const RULES = [
  "total_label|amount (paid)+\nnot_total_label|sub.*total\ndate_label|^(a+)+$\nnot_date_label|due [date\ndate_order|DMY",
];

export const TEMPLATES = [
  "Answer {{ question }} for {{customer_name}}.\nKeep \\{{this}} as it is.",
  "Read:\n{{input}}\n{{ other }}",
];

export const LETTERS = [
  "Hello, my name is Orla Tenney (orla.tenney@example.org, +1 555 010 4417).\nOrder A-88213 for $42.50 came broken on 2025-03-18, and I want it replaced. 請更換。",
];
