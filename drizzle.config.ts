import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "sqlite",
  schema: ["src/shared/**/tables.ts", "src/shared/**/tables/*.ts", "src/shared/core/platform/writes.ts"],
  out: "d1/migrations",
});
