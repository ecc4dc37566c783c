import { z } from "zod";
import {
  addLibraryFile,
  deleteLibraryVersion,
  listLibrary,
  listLibraryVersions,
  removeLibraryFile,
  restoreLibraryVersion,
  searchLibrary,
} from "../../../../src/shared/agents/manager/operations.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { managerPage } from "../frame.tsx";
import { Card, Empty, Pager, Table } from "../parts/blocks.tsx";
import { Call, DropZone, Filter, fieldOf, Input, Submit } from "../parts/forms.tsx";
import { moment } from "../parts/words.ts";

const AT = "/manager/library";
const SHOWN = 100;
const FOUND = 6;

const input = { q: z.string().max(2_000).optional(), cursor: PageQuery.shape.cursor };

managerPage(
  "Library",
  { path: AT, summary: "The organisation's own documents", input },
  async ({ read }, { q, cursor }) => {
    const [documents, versions, passages] = await Promise.all([
      read(listLibrary, { limit: SHOWN, cursor }),
      read(listLibraryVersions, { limit: SHOWN }),
      q ? read(searchLibrary, { q, limit: FOUND }).then(({ items }) => items) : [],
    ]);
    return [
      <DropZone
        to={addLibraryFile}
        title="Drop policies, bylaws and grant terms here, or choose them"
        about="Text, Markdown, HTML, PDF or DOCX. A file replaces the one of its name, which you can put back."
      />,
      <Card title="Try a search">
        <Filter at={AT} button="Search">
          <Input label="Words, or a question" type="search" name="q" value={q} data-key="/" />
        </Filter>
        {q && passages.length === 0 && <Empty>No passage has those words.</Empty>}
        <ul class="plain stack ruled">
          {passages.map(({ document, text }) => (
            <li>
              <h3>{document}</h3>
              <p class="prose">{text}</p>
            </li>
          ))}
        </ul>
      </Card>,
      <div id="library" class="stack" data-live>
        <Card title="Documents">
          <Table
            label="The library's documents"
            columns={[
              "Name",
              ["Passages", "figure"],
              ["Added", "roomy"],
              [<span class="unseen">Remove</span>, "figure"],
            ]}
            empty="None yet. The manager answers from what you add here."
          >
            {documents.items.map(({ id, name, passages, at, by }) => (
              <tr>
                <td>{name}</td>
                <td class="figure">{passages}</td>
                <td class="roomy faint">
                  {moment(at)}, by {by}
                </td>
                <td>
                  <Call to={target(removeLibraryFile, { id })} sure={`Remove ${name}?`} done="The document is removed.">
                    <Submit class="quiet" aria-label={`Remove ${name}`}>
                      Remove
                    </Submit>
                  </Call>
                </td>
              </tr>
            ))}
          </Table>
          <Pager at={AT} query={{ q, cursor }} next={documents.next_cursor} />
        </Card>
        {versions.items.length > 0 && (
          <Card title="Replaced">
            <Table
              label="Earlier versions"
              columns={["Name", ["Replaced", "roomy"], "Put back as", [<span class="unseen">Delete</span>, "figure"]]}
              empty=""
            >
              {versions.items.map(({ id, name, replaced_at }) => (
                <tr>
                  <td>{name}</td>
                  <td class="roomy faint">{moment(replaced_at)}</td>
                  <td>
                    <Call to={target(restoreLibraryVersion, { id })} done="It is back.">
                      <input
                        name={fieldOf(restoreLibraryVersion, "name")}
                        value={name}
                        aria-label="Its name; change it to keep both"
                        required
                      />
                      <Submit>Put back</Submit>
                    </Call>
                  </td>
                  <td>
                    <Call to={target(deleteLibraryVersion, { id })} sure={`Delete this version of ${name} for good?`}>
                      <Submit class="quiet">Delete</Submit>
                    </Call>
                  </td>
                </tr>
              ))}
            </Table>
          </Card>
        )}
      </div>,
    ];
  },
);
