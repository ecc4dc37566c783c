import { z } from "zod";
import { Changed } from "../../books/contracts/editing.ts";
import { Entity, EntityKey, EntityQuery } from "../../books/contracts/entities.ts";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Settings, SettingsChange } from "../../finance/contracts/directory.ts";

export const listEntities = operation({
  route: "GET /v1/entities",
  summary: "Every entity that has books here",
  roles: READERS,
  query: PageQuery,
  output: pageOf(Entity),
  replies: { 200: "A page of entities" },
});

export const putEntity = operation({
  route: "POST /v1/entities",
  summary: "Add an entity, or name one that exists",
  roles: ["treasurer"],
  input: Entity,
  output: Entity,
  replies: { 200: "The entity" },
});

export const deleteEntity = operation({
  route: "DELETE /v1/entities/{key}",
  summary: "Delete books that hold no expense, bank row or document, other than voided ones",
  roles: ["treasurer"],
  params: z.object({ key: EntityKey }),
  output: Entity,
  replies: { 200: "The entity that was deleted" },
});

export const getSettings = operation({
  route: "GET /v1/settings",
  summary: "The date order and the currency",
  roles: READERS,
  query: EntityQuery,
  output: Settings,
  replies: { 200: "`date_order` is null until it is set" },
});

export const changeSettings = operation({
  route: "PUT /v1/settings",
  summary: "Change the settings given, and read again the held documents and those whose dates they decide",
  roles: ["treasurer"],
  query: EntityQuery,
  input: SettingsChange,
  output: Settings.extend(Changed.shape),
  replies: { 200: "All the settings" },
});
