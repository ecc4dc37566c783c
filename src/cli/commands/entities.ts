import type { Entity } from "../../shared/contracts/entities.ts";
import { connect } from "../connect.ts";
import { type ServerOptions, serverCommand } from "../options.ts";
import { columns, show } from "../output.ts";

export const entities = serverCommand("entities")
  .description("list the entities that have books here, or add or name one")
  .argument("[key]", "what --entity takes")
  .argument("[name]", "its full name")
  .action(async (key: string | undefined, name: string | undefined, options: ServerOptions): Promise<void> => {
    const api = connect(options);
    if (key) await api.post("/v1/entities", { key, name });
    const items = await api.list<Entity>("/v1/entities");
    show(options, { items }, columns([["KEY", "NAME"], ...items.map((entity) => [entity.key, entity.name])]));
  });
