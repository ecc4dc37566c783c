import { z } from "zod";
import type { TreeNode } from "../../../../src/shared/books/contracts/editing.ts";
import { addCategory, editCategory, removeCategory } from "../../../../src/shared/books/operations/directory.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { type Category, FunctionalClass } from "../../../../src/shared/finance/contracts/directory.ts";
import { settingsPage } from "../frame.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Dialog, Name } from "../parts/blocks.tsx";
import { Call, CategorySelect, type FieldName, fieldOf, Input, Select, Submit } from "../parts/forms.tsx";
import { inWords } from "../parts/words.ts";
import { useVisit } from "../visit.ts";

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
            <Name to={may(editCategory) && href(AT, { edit: key })}>{name}</Name>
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
      <Input label="Name" name={field("name")} value={node?.name} data-was={node?.name} required />
      <Select
        label="Group"
        name={field("parent")}
        choices={{ ...Object.fromEntries(groups.map(({ key, name }) => [key, name])), "": "In no group" }}
        value={node ? node.parent : groups[0]?.key}
        data-was={node && (node.parent ?? "")}
        data-empty="null"
      />
      {node?.functional_class !== null && (
        <Select
          label="Functional class, for Form 990"
          name={field("functional_class")}
          choices={node ? CLASSES : { "": "That of its group", ...CLASSES }}
          value={node?.functional_class}
          data-was={node?.functional_class}
        />
      )}
    </>
  );
}

type DialogProps = { tree: TreeNode[]; node: TreeNode; leaves: Category[]; close: string };

const CategoryDialog = ({ tree, node, leaves, close }: DialogProps): Html => (
  <Dialog title={node.name} close={close}>
    <Call to={target(editCategory, { id: node.key })} next={close} done="The category is changed." undoable>
      <Fields tree={tree} node={node} />
      <Submit class="primary">Save</Submit>
    </Call>
    <details>
      <summary>Remove it</summary>
      <Call to={target(removeCategory, { id: node.key })} next={close} done="The category is removed." undoable>
        <CategorySelect
          label="Move its expenses and vendors to"
          name={fieldOf(removeCategory, "into")}
          categories={leaves.filter(({ key }) => key !== node.key)}
          none="Nothing uses it"
        />
        <Submit class="danger">Remove</Submit>
      </Call>
    </details>
  </Dialog>
);

settingsPage(
  "Categories",
  { path: AT, summary: "The category tree", input: { edit: z.string().optional() } },
  async (visit, { edit }) => {
    const [tree, { categories }] = await Promise.all([visit.books.exportCategories(), visit.books.directory()]);
    const edited = tree.find(({ key }) => key === edit);
    const editable = visit.may(addCategory);
    const loose = tree.filter(({ parent, functional_class }) => parent === null && functional_class !== null);
    const tops = tree.filter(({ parent, functional_class }) => parent === null && functional_class === null);
    return [
      <div class="tiles groups">
        {tops.map(({ key, name }) => (
          <Card
            title={name}
            actions={
              editable && (
                <a class="small" href={visit.href(AT, { edit: key })} aria-label={`Change the group ${name}`}>
                  Change
                </a>
              )
            }
          >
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
      editable && (
        <Card title="Add a group">
          <Call to={addCategory} done="The group is added." undoable>
            <input type="hidden" name={fieldOf(addCategory, "group")} value="true" data-as="json" />
            <Input label="The group's name" name={fieldOf(addCategory, "name")} required />
            <Submit>Add the group</Submit>
          </Call>
        </Card>
      ),
      edited && editable && <CategoryDialog tree={tree} node={edited} leaves={categories} close={visit.href(AT)} />,
    ];
  },
);
