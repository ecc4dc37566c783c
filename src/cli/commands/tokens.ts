import { Argument } from "commander";
import {
  addSignInLink,
  addToken as addTokenOperation,
  listTokens,
  resumeToken as resumeTokenOperation,
  revokeToken as revokeTokenOperation,
} from "../../shared/access/operations/tokens.ts";
import { Role } from "../../shared/core/roles.ts";
import type { Api } from "../api.ts";
import { connect } from "../connect.ts";
import { type ServerOptions, serverCommand } from "../options.ts";
import { columns, show } from "../output.ts";

export const signInLink = async (api: Api): Promise<string> => api.url + (await api.call(addSignInLink)).path;

export const signIn = serverCommand("sign-in")
  .description("print a link that signs a browser in to the dashboard, once, within an hour")
  .action(async (options: ServerOptions): Promise<void> => {
    const url = await signInLink(connect(options));
    show(options, { url }, [url]);
  });

export const tokens = serverCommand("tokens")
  .description("list the named tokens")
  .action(async (options: ServerOptions): Promise<void> => {
    const found = await connect(options).list(listTokens);
    const rows = found.map(({ id, name, role, revoked_at, suspended_at }) => [
      id,
      name,
      role,
      revoked_at ? "revoked" : suspended_at ? "suspended" : "",
    ]);
    show(
      options,
      found,
      rows.length > 0 ? columns(rows) : ["There is no named token. Issue one with `mazda add-token`."],
    );
  });

export const addToken = serverCommand("add-token")
  .description("issue a token; its secret is shown once")
  .argument("<name>", "who or what will hold it")
  .addArgument(new Argument("<role>").choices(Role.options))
  .action(async (name: string, role: Role, options: ServerOptions): Promise<void> => {
    const issued = await connect(options).call(addTokenOperation, {}, { name, role });
    show(options, issued, [issued.token]);
  });

export const resumeToken = serverCommand("resume-token")
  .description("let a token work again that a restore suspended")
  .argument("<id>", "as `mazda tokens` shows it")
  .action(async (id: string, options: ServerOptions): Promise<void> => {
    const token = await connect(options).call(resumeTokenOperation, { id });
    show(options, token, [`The token of ${token.name} works again.`]);
  });

export const revokeToken = serverCommand("revoke-token")
  .description("revoke a token, and sign out whoever used it")
  .argument("<id>", "as `mazda tokens` shows it")
  .action(async (id: string, options: ServerOptions): Promise<void> => {
    const token = await connect(options).call(revokeTokenOperation, { id });
    show(options, token, [`Revoked the token of ${token.name}.`]);
  });
