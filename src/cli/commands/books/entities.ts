import { deleteEntity, listEntities, putEntity } from "../../../shared/documents/operations/entities.ts";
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
        await api.call(deleteEntity, { key });
      } else if (key) await api.call(putEntity, {}, { key, name: name ?? "" });
      const items = await api.list(listEntities);
      show(options, { items }, columns([["KEY", "NAME"], ...items.map((entity) => [entity.key, entity.name])]));
    },
  );
