// Every variable that Mazda reads. The deploy takes each Worker's secrets from here, `doctor` the names that it knows,
// and `npm run docs` the manual's page.
import { SDK_DEFAULTS } from "../executor/config.ts";
import { RATE_LIMITS } from "../shared/access/contracts/rate-limits.ts";
import { MODEL_TIMEOUT } from "../shared/models/contracts/providers.ts";

/** A Worker, the private host's service, or the `mazda` command. */
export type Reader = "api" | "scheduler" | "objects" | "executor" | "command" | "deploy";

export interface Variable {
  name: string;
  about: string;
  readers: Reader[];
  /** What holds while it is unset. */
  fallback?: string;
}

const DEFAULTS: Record<string, unknown> = { ...RATE_LIMITS, ...SDK_DEFAULTS, MAZDA_MODEL_TIMEOUT: MODEL_TIMEOUT.usual };
const WORKERS: Reader[] = ["api", "scheduler"];

const readBy = (readers: Reader[], abouts: Record<string, string>): Variable[] =>
  Object.entries(abouts).map(([name, about]) => ({ name, about, readers, fallback: DEFAULTS[name]?.toString() }));

export const VARIABLE_GROUPS: Record<string, Variable[]> = {
  Access: [
    ...readBy(["command"], { MAZDA_URL: "The server that commands talk to. Unset, it is the one running on `--data`" }),
    ...readBy(["api", "command"], {
      MAZDA_TOKEN: "The operator's token. Unset, `mazda serve` makes one, and a deployed server refuses every request",
    }),
    ...readBy(["api"], {
      MAZDA_WEBHOOK_SECRET: "`whsec_…`. Lets an uploader sign by Standard Webhooks in place of sending a token",
      MAZDA_ACCESS_TEAM_URL: "`https://TEAM.cloudflareaccess.com`, to sign people in through Cloudflare Access",
      MAZDA_ACCESS_AUD: "The Access application's audience tag",
      MAZDA_RATE_LIMIT: "Requests a minute from each caller, or `off`. All signed uploads are one caller",
      MAZDA_RATE_LIMIT_HUNTS: "Escalations and hunts a minute from each caller, or `off`",
      MAZDA_RATE_LIMIT_WRONG_TOKENS: "Wrong tokens, signatures and sign-ins a minute from each address, or `off`",
    }),
  ],
  Models: [
    ...readBy([...WORKERS, "executor"], {
      MAZDA_MODEL_URL: "An OpenAI-compatible base URL, ending in `/v1`",
      MAZDA_MODEL_KEY: "Its key, if it has one",
      MAZDA_MODEL: "The model, where an agent's profile names none",
      MAZDA_ANTHROPIC_URL: "Anthropic's address, for the provider `anthropic` and for the Claude Agent SDK",
      MAZDA_ANTHROPIC_KEY: "Its key",
    }),
    ...readBy(WORKERS, {
      MAZDA_GOOGLE_URL: "Gemini's address, for the provider `google`",
      MAZDA_GOOGLE_KEY: "Its key",
      MAZDA_MODEL_PRICES:
        "Each model's prices, as JSON; `*` stands for any other. The cost of a model that it leaves out is estimated",
      MAZDA_MODEL_TIMEOUT: `Seconds for one reply, at most ${MODEL_TIMEOUT.most}`,
      MAZDA_MODEL_MAX_TOKENS: "The most tokens in a reply, its thinking included",
    }),
  ],
  "The executor": [
    ...readBy(WORKERS, { MAZDA_EXECUTOR_URL: "The executor's address. Unset, `mazda serve` starts one of its own" }),
    ...readBy([...WORKERS, "executor"], { MAZDA_EXECUTOR_TOKEN: "The secret that the Workers send it" }),
    ...readBy(["executor"], {
      MAZDA_OCR_MODELS: "A folder that holds the two OCR models. Nothing is then downloaded",
      MAZDA_REPOSITORIES: "The JSON file that lists the repositories in which Suzuki may hunt",
      MAZDA_LETTA_URL: "`ws://HOST:PORT` for Letta's App Server, or `http://HOST:PORT` for its REST API",
      MAZDA_LETTA_TOKEN: "Its token",
      MAZDA_LETTA_MODEL: "Letta's handle of the model for new agents",
    }),
  ],
  "The Claude Agent SDK": readBy(["executor"], {
    MAZDA_SDK_PATH: "The folder in which the SDK was installed, if not the project's",
    MAZDA_SDK_MODELS: "The models that a run may use, with commas between. The first is the default",
    MAZDA_SDK_DIRS: "The folders that a run may work in, separated as in `PATH`",
    MAZDA_SDK_TOOLS: "The tools that a run may use. `Write` and `Edit` may be added; a shell or the web may not",
    MAZDA_SDK_TIMEOUT: "Seconds for a run, and as many again to wait for its turn",
    MAZDA_SDK_MAX_COST: "Dollars for a run",
    MAZDA_SDK_DAILY_CAP: "Dollars in a UTC day for all direct calls to the executor's `/claude_sdk`",
    MAZDA_SDK_MAX_TURNS: "Model calls in a run",
    MAZDA_SDK_CONCURRENCY: "Runs at once",
    MAZDA_SDK_MAX_WAITING: "Runs that may wait",
    MAZDA_SDK_MCP_URL: "The server's `/mcp`, to offer its verifiers to those direct calls",
    MAZDA_SDK_MCP_TOKEN: "A token for it",
  }),
  "Chat, e-mail and notices": [
    ...readBy(WORKERS, {
      MAZDA_MATTERMOST_URL: "The Mattermost server's final address. A redirect is not followed",
      MAZDA_MATTERMOST_TOKEN: "A bot account's token. For a second manager, add `,AGENT=TOKEN`",
      MAZDA_MATTERMOST_USERS: "The usernames or ids that may ask, and any `~channel` to answer in. Unset, nobody may",
      MAZDA_EMAIL_ADDRESS: "The manager's address",
      MAZDA_EMAIL_SENDERS: "The addresses that may write to it, with commas between. Unset, nobody may",
      MAZDA_REPO_PATH: "The repository that the Trainer names when it reports a defect. Unset, a person is asked",
    }),
    ...readBy(["scheduler"], {
      MAZDA_NOTIFY_URL: "Where each new notice is posted",
      MAZDA_NOTIFY_SECRET: "`whsec_…`, to sign notices by Standard Webhooks",
      MAZDA_PUBLIC_URL: "Where people reach Mazda, for links in notices and replies. A deploy takes `MAZDA_DOMAIN`",
    }),
  ],
  QuickBooks: readBy(["objects"], {
    MAZDA_QUICKBOOKS_CLIENT_ID: "The Intuit app's id",
    MAZDA_QUICKBOOKS_CLIENT_SECRET: "Its secret. The stored tokens are encrypted under it",
    MAZDA_QUICKBOOKS_API_URL: "`https://quickbooks.api.intuit.com`, or `https://sandbox-quickbooks.api.intuit.com`",
    MAZDA_QUICKBOOKS_AUTHORIZE_URL: "`https://appcenter.intuit.com/connect/oauth2`",
    MAZDA_QUICKBOOKS_TOKEN_URL: "`https://oauth.platform.intuit.com/oauth2/v1/tokens/bearer`",
    MAZDA_QUICKBOOKS_REVOKE_URL: "Optional: `https://developer.api.intuit.com/v2/oauth2/tokens/revoke`",
    MAZDA_QUICKBOOKS_REDIRECT_URL: "Optional: where Intuit sends the browser back, if not to the address in use",
  }),
  Deploying: [
    ...readBy(["deploy"], {
      MAZDA_DOMAIN: "The dashboard's hostname, such as `books.example.org`. It turns workers.dev off",
      MAZDA_VPC_SERVICE_ID: "The Workers VPC service that leads to the executor",
    }),
    ...readBy(WORKERS, {
      MAZDA_TUNNEL_CLIENT_ID: "The id of the Access service token for the executor's hostname",
      MAZDA_TUNNEL_CLIENT_SECRET: "Its secret",
    }),
  ],
};

export const VARIABLES: Variable[] = Object.values(VARIABLE_GROUPS).flat();

export const namesReadBy = (reader: Reader): string[] =>
  VARIABLES.filter(({ readers }) => readers.includes(reader)).map(({ name }) => name);
