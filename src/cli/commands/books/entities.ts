import type { Entity } from "../../../shared/books/contracts/entities.ts";
import { route } from "../../api.ts";
import { connect } from "../../connect.ts";
import { type ServerOptions, serverCommand } from "../../options.ts";
import { columns, show } from "../../output.ts";

export const entities = serverCommand("entities")
  .description("list the entities that have books here, or add, name or delete one")
  .argument("[key]", "what --entity takes")
  .argument("[name]", "its full name")
  .option("--delete", "delete these books, if they are empty")
  .action(
    async (
      key: string | undefined,
      name: string | undefined,
      options: ServerOptions & { delete?: boolean },
    ): Promise<void> => {
      const api = connect(options);
      if (options.delete) {
        if (!key) throw new Error("Say which books to delete: mazda entities KEY --delete.");
        await api.delete(route`/v1/entities/${key}`);
      } else if (key) await api.post("/v1/entities", { key, name });
      const items = await api.list<Entity>("/v1/entities");
      show(options, { items }, columns([["KEY", "NAME"], ...items.map((entity) => [entity.key, entity.name])]));
    },
  );
