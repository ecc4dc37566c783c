import { Argument } from "@commander-js/extra-typings";
import { addSignInLink, addToken, listTokens, resumeToken, revokeToken } from "../../shared/access/operations.ts";
import { Role } from "../../shared/core/roles.ts";
import type { Api } from "../api.ts";
import { connect } from "../connect.ts";
import { serverCommand } from "../options.ts";
import { columns, show } from "../output.ts";

export const signInLink = async (api: Api): Promise<string> => api.url + (await api.call(addSignInLink)).path;

const signIn = serverCommand("sign-in")
  .description("print a link that signs a browser in to the dashboard, once, within an hour")
  .action(async (options): Promise<void> => {
    const url = await signInLink(connect(options));
    show(options, { url }, [url]);
  });

const tokens = serverCommand("tokens")
  .description("list the named tokens")
  .action(async (options): Promise<void> => {
    const found = await connect(options).list(listTokens);
    const rows = found.map(({ id, name, role, agent, revoked_at, suspended_at }) => [
      id,
      name,
      agent ? `${role} for ${agent}` : role,
      revoked_at ? "revoked" : suspended_at ? "suspended" : "",
    ]);
    show(
      options,
      found,
      rows.length > 0 ? columns(rows) : ["There is no named token. Issue one with `mazda add-token`."],
    );
  });

const addTokenCommand = serverCommand("add-token")
  .description("issue a token; its secret is shown once")
  .argument("<name>", "who or what will hold it")
  .addArgument(new Argument("<role>").choices(Role.options))
  .option("--agent <name>", "with the role agent: the one agent that it acts for, and may serve")
  .action(async (name, role, options): Promise<void> => {
    const issued = await connect(options).call(addToken, {}, { name, role, agent: options.agent });
    show(options, issued, [issued.token]);
  });

const resumeTokenCommand = serverCommand("resume-token")
  .description("let a token work again that a restore suspended")
  .argument("<id>", "as `mazda tokens` shows it")
  .action(async (id, options): Promise<void> => {
    const token = await connect(options).call(resumeToken, { id });
    show(options, token, [`The token of ${token.name} works again.`]);
  });

const revokeTokenCommand = serverCommand("revoke-token")
  .description("revoke a token, and sign out whoever used it")
  .argument("<id>", "as `mazda tokens` shows it")
  .action(async (id, options): Promise<void> => {
    const token = await connect(options).call(revokeToken, { id });
    show(options, token, [`Revoked the token of ${token.name}.`]);
  });

export const commands = [signIn, tokens, addTokenCommand, resumeTokenCommand, revokeTokenCommand];
