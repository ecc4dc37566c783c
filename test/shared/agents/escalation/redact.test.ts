import * as fc from "fast-check";
import { expect, test } from "vitest";
import { redact, redactRecord } from "../../../../src/shared/agents/suzuki/escalation/redact.ts";

const PEM = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;
const PLACES = [
  "OPENAI_API_KEY=§ pytest",
  "export DB_PASSWORD='§ and more'",
  "PGPASSWORD=§",
  "PGPASSWORD=$§",
  "password: open(§",
  "\u001b[31msk-§\u001b[0m",
  "MAZDA_MODEL_KEY=§",
  "DB_PASSWORD_PROD=§",
  "aws_secret_access_key = §",
  '{"client_secret": "§"}',
  '{\\"apiKey\\": \\"§\\"}',
  "os.environ['TOKEN'] = '§'",
  "**Password:** `§`",
  "the password is §.",
  "postgres://books:§@localhost:5432/books",
  "redis://:§@localhost",
  "postgres://books:p@§/x@localhost/books",
  "https://§@localhost/books.git",
  "http://localhost/a?page=2&access_token=§&b=1",
  "Server=db;Password=x1;Token=§;Port=1",
  "Authorization: Bearer §",
  "-H 'authorization: Basic §=='",
  "X-Api-Key: §",
  "Cookie: a=b; session=§",
  "tool --api-key § --verbose",
  "curl -s -u books:§ localhost",
  "mysql -u books -p§",
  "redis-cli -h localhost -a § ping",
  "CREATE USER books IDENTIFIED BY '§'",
  "get(url, auth=('books', '§'))",
  "Incorrect API key provided: §",
  "| password | § |",
  "password: |\n  §",
  "password=$§",
  "DB_PASSWORD=ab(§",
  "http://localhost/bot1234567890:AAabcdef§/send",
  "used GOCSPX-§ here",
  ...["sk-", "sk-ant-api03-", "ghp_", "github_pat_", "xoxb-", "sk_live_", "whsec_"].map((mark) => `used ${mark}§ here`),
  "eyJhbGciOiJub25lIn0.§.c2ln",
  `${PEM("BEGIN")}\nProc-Type: 4,ENCRYPTED\n§\n${PEM("END")}`,
  `${PEM("BEGIN")}\\n§\\n§`,
];

const ORDINARY = [
  "pytest tests/test_token.py::TestToken::test_password -k 'not secret' --maxfail=1",
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, run_5b1f0c77d2a94e10, 123e4567-e89b-12d3-a456-426614174000",
  "/srv/task-runner-2024-production/sk-learn/secrets/api_key.py:12",
  "KeyError: 'memo'; primary key: id; sort_key=date; max_tokens=4096; token_count: 12",
  "SyntaxError: Unexpected token: '<'",
  "cat: /etc/passwd: Permission denied",
  'token = os.environ["API_TOKEN"]',
  "if password == expected:",
  "token = load(path); secret = vault.read()",
  "API_KEY=$API_KEY PWD=/srv/books TOKEN_FILE=/run/token npm test",
  "http://localhost:8080/pkg/@scope/a git@localhost:books.git ssh://git@localhost/books",
  "The bearer token is missing, and the password was rejected.",
  "git checkout -p main && mkdir -p out && tests_pass: true",
];

test("no secret is left, wherever it stands, and redacting again changes nothing", async () => {
  const secret = fc.stringMatching(/^[A-Za-z0-9]{22,40}$/).map((text) => `q7${text}`);
  const around = fc.constantFrom(...ORDINARY);
  await fc.assert(
    fc.property(secret, around, around, (value, before, after) => {
      for (const place of PLACES) {
        const safe = redact(`${before}\n${place.replaceAll("§", value)}\n${after}`);
        expect(safe, place).not.toContain(value);
        expect([safe.startsWith(before), safe.endsWith(after)], safe).toEqual([true, true]);
        expect(redact(safe)).toBe(safe);
      }
    }),
    { seed: 7, numRuns: 40 },
  );
});

test.each(ORDINARY)("%j is left as it is", (text) => {
  expect(redact(text)).toBe(text);
});

test("only the secret goes", () => {
  expect(redact("DB_PASS=hunter2 psql postgres://books:hunter2@localhost/books?sslmode=off")).toBe(
    "DB_PASS=[REDACTED] psql postgres://books:[REDACTED]@localhost/books?sslmode=off",
  );
});

test("metadata is redacted at any depth, by its keys and by its text", () => {
  const metadata = {
    env: { STRIPE_KEY: "plain", TZ: "UTC" },
    Authorization: ["plain"],
    log: ["token=abc123"],
    max_tokens: 9,
  };
  expect(redactRecord(metadata)).toEqual({
    ...{ env: { STRIPE_KEY: "[REDACTED]", TZ: "UTC" }, Authorization: ["[REDACTED]"] },
    ...{ log: ["token=[REDACTED]"], max_tokens: 9 },
  });
});
