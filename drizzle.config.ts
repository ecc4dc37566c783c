import { defineConfig } from "drizzle-kit";

export default defineConfig({ dialect: "sqlite", schema: "src/shared/adapters/d1/tables", out: "d1/migrations" });
