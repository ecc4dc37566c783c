import { z } from "zod";
import type { TreeNode } from "../../../../src/shared/books/contracts/editing.ts";
import { addCategory, editCategory, removeCategory } from "../../../../src/shared/books/operations/directory.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { type Category, FunctionalClass } from "../../../../src/shared/finance/contracts/directory.ts";
import { page } from "../frame.tsx";
import { Card, Dialog } from "../parts/blocks.tsx";
import { Call, CategorySelect, Field, type FieldName, fieldOf, Select, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { inWords } from "../parts/words.ts";
import { useVisit } from "../visit.ts";
import { settingsSection } from "./section.tsx";

const AT = "/settings/categories";
const CLASSES = Object.fromEntries(FunctionalClass.options.map((key) => [key, inWords(key)]));

function Branch({ tree, parent }: { tree: TreeNode[]; parent: string }): Html {
  const { href, may } = useVisit();
  return (
    <ul class="branch">
      {tree
        .filter((node) => node.parent === parent)
        .map(({ key, name, functional_class }) => (
          <li>
            {may(editCategory) ? (
              <a class="name" href={href(AT, { edit: key })}>
                {name}
              </a>
            ) : (
              name
            )}
            {functional_class === null && <Branch tree={tree} parent={key} />}
          </li>
        ))}
    </ul>
  );
}

function Fields({ tree, node }: { tree: TreeNode[]; node?: TreeNode }): Html {
  const field = (name: FieldName<typeof addCategory> & FieldName<typeof editCategory>): string => name;
  const groups = tree.filter(({ key, functional_class }) => functional_class === null && key !== node?.key);
  return (
    <>
      <Field label="Name">
        <input name={field("name")} value={node?.name} data-was={node?.name} required />
      </Field>
      <Field label="Group">
        <Select
          name={field("parent")}
          choices={{ ...Object.fromEntries(groups.map(({ key, name }) => [key, name])), "": "In no group" }}
          value={node ? node.parent : groups[0]?.key}
          data-was={node && (node.parent ?? "")}
          data-empty="null"
        />
      </Field>
      {node?.functional_class !== null && (
        <Field label="Functional class, for Form 990">
          <Select
            name={field("functional_class")}
            choices={node ? CLASSES : { "": "That of its group", ...CLASSES }}
            value={node?.functional_class}
            data-was={node?.functional_class}
          />
        </Field>
      )}
    </>
  );
}

const CategoryDialog = ({
  tree,
  node,
  leaves,
  close,
}: {
  tree: TreeNode[];
  node: TreeNode;
  leaves: Category[];
  close: string;
}): Html => (
  <Dialog title={node.name} close={close}>
    <Call to={target(editCategory, { id: node.key })} next={close} done="The category is changed." undoable>
      <Fields tree={tree} node={node} />
      <Submit class="primary">Save</Submit>
    </Call>
    <details>
      <summary>Remove it</summary>
      <Call to={target(removeCategory, { id: node.key })} next={close} done="The category is removed." undoable>
        <Field label="Move its expenses and vendors to">
          <CategorySelect
            name={fieldOf(removeCategory, "into")}
            categories={leaves.filter(({ key }) => key !== node.key)}
            none="Nothing uses it"
          />
        </Field>
        <Submit class="danger">Remove</Submit>
      </Call>
    </details>
  </Dialog>
);

page({ path: AT, summary: "The category tree", input: { edit: z.string().optional() } }, async (visit, { edit }) => {
  const [tree, { categories }] = await Promise.all([visit.books.exportCategories(), visit.books.directory()]);
  const edited = tree.find(({ key }) => key === edit);
  const editable = visit.may(addCategory);
  const loose = tree.filter(({ parent, functional_class }) => parent === null && functional_class !== null);
  const tops = tree.filter(({ parent, functional_class }) => parent === null && functional_class === null);
  return settingsSection(visit, "Categories", [
    <div class="tiles groups">
      {tops.map(({ key, name }) => (
        <Card title={name}>
          <Branch tree={tree} parent={key} />
        </Card>
      ))}
      {loose.length > 0 && (
        <Card title="In no group">
          <Branch tree={loose.map((node) => ({ ...node, parent: "" }))} parent="" />
        </Card>
      )}
    </div>,
    editable && (
      <Card title="Add a category">
        <Call to={addCategory} done="The category is added." undoable>
          <Fields tree={tree} />
          <Submit>Add it</Submit>
        </Call>
      </Card>
    ),
    edited && editable && <CategoryDialog tree={tree} node={edited} leaves={categories} close={visit.href(AT)} />,
  ]);
});
