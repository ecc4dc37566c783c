import { z } from "zod";
import { operation, READERS } from "../../core/operation.ts";
import { PageQuery, pageOf } from "../../core/page.ts";
import { Category, NewVendor, Vendor } from "../../finance/contracts/directory.ts";
import { CategoryEdit, Changed, Name, NewCategory, TreeNode, VendorEdit } from "../contracts/editing.ts";
import { EntityQuery } from "../contracts/entities.ts";
import { Learned } from "../contracts/lessons.ts";

export const listCategories = operation({
  route: "GET /v1/categories",
  summary: "The categories that an expense can have",
  roles: READERS,
  query: PageQuery.extend(EntityQuery.shape),
  output: pageOf(Category),
  replies: { 200: "A page of categories" },
});

export const getCategoryTree = operation({
  route: "GET /v1/category-tree",
  summary: "Every group and category, each after its parent",
  roles: READERS,
  query: PageQuery.extend(EntityQuery.shape),
  output: pageOf(TreeNode),
  replies: { 200: "A page of the tree" },
});

export const addCategory = operation({
  route: "POST /v1/categories",
  summary: "Add a category or a group",
  roles: ["treasurer"],
  query: EntityQuery,
  input: NewCategory,
  output: TreeNode.extend(Changed.shape),
  replies: { 201: "The category" },
});

export const editCategory = operation({
  route: "PATCH /v1/categories/{id}",
  summary: "Rename or move a category, or change its functional class",
  description: "Moving a category leaves its class as it was. One that a closed month uses cannot change its class.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: CategoryEdit,
  output: TreeNode.extend(Changed.shape),
  replies: { 200: "The category" },
});

export const removeCategory = operation({
  route: "DELETE /v1/categories/{id}",
  summary: "Delete a category; its expenses and vendor defaults move to `into`",
  description: "A category in use needs `into`, and one that a closed month uses cannot go. A group must be empty.",
  roles: ["treasurer"],
  query: EntityQuery.extend({ into: Name.optional() }),
  output: Changed.extend({ key: z.string() }),
  replies: { 200: "It is gone" },
});

export const listVendors = operation({
  route: "GET /v1/vendors",
  summary: "The declared vendors, oldest first, and then the payees that the books made",
  roles: READERS,
  query: PageQuery.extend(EntityQuery.shape),
  output: pageOf(Vendor),
  replies: { 200: "A page of vendors" },
});

export const addVendor = operation({
  route: "POST /v1/vendors",
  summary: "Add a vendor, or give a known one more aliases or a default category",
  description:
    "Another vendor's name or alias, given as an alias, is 409. Earlier receipts and rows that have no vendor get this one.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: NewVendor,
  output: Changed.extend({ vendor_key: z.string(), ...Learned.shape }),
  replies: { 200: "The same name gives the same key" },
});

export const editVendor = operation({
  route: "PATCH /v1/vendors/{id}",
  summary: "Rename a vendor, add or remove aliases, or set its default category",
  description:
    "A new name or alias reaches earlier receipts and rows that have no vendor. Past 300 of those, only names that share a word's first three letters or the name's last four are tried; for any other, add the bank's wording as an alias. Removing an alias changes no expense.",
  roles: ["treasurer"],
  query: EntityQuery,
  input: VendorEdit,
  output: Vendor.extend(Changed.shape).extend(Learned.shape),
  replies: { 200: "The vendor" },
});

export const removeVendor = operation({
  route: "DELETE /v1/vendors/{id}",
  summary: "Remove a vendor that has no expenses, with its aliases and lessons",
  roles: ["treasurer"],
  query: EntityQuery,
  output: Changed.extend({ vendor_key: z.string() }),
  replies: { 200: "It is gone" },
});

export const mergeVendors = operation({
  route: "POST /v1/vendors/{id}/merge",
  summary: "Merge a vendor into another; its expenses, aliases and key follow",
  roles: ["treasurer"],
  query: EntityQuery,
  input: z.strictObject({ into: Name }),
  output: Vendor.extend(Changed.shape),
  replies: { 200: "The vendor that remains" },
});
