import { z } from "zod";
import {
  addLibraryFile,
  deleteLibraryVersion,
  removeLibraryFile,
  restoreLibraryVersion,
} from "../../../../src/shared/agents/manager/operations.ts";
import { target, urlOf } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { page } from "../frame.tsx";
import { Card, Empty, Pager, Table } from "../parts/blocks.tsx";
import { Call, Field, fieldOf, Submit } from "../parts/forms.tsx";
import { moment } from "../parts/words.ts";
import { managerSection } from "./section.tsx";

const AT = "/manager/library";
const SHOWN = 100;
const FOUND = 6;

const input = { q: z.string().max(2_000).optional(), cursor: PageQuery.shape.cursor };

page({ path: AT, summary: "The organisation's own documents", input }, async (visit, { q, cursor }) => {
  const { services, may, entity } = visit;
  const library = services.library();
  const [documents, versions, passages] = await Promise.all([
    library.documents({ limit: SHOWN, cursor }),
    library.versions({ limit: SHOWN }),
    q ? library.search(q, FOUND) : [],
  ]);
  return managerSection(visit, "Library", [
    may(addLibraryFile) && (
      <div class="stack">
        <label class="card drop">
          <strong>Drop policies, bylaws and grant terms here, or choose them</strong>
          <span class="faint small">
            Text, Markdown, HTML, PDF or DOCX. A file replaces the one of its name, which you can put back.
          </span>
          <input type="file" multiple class="unseen" data-url={urlOf(addLibraryFile, { entity })} />
          <output id="sending" />
        </label>
        <ul id="refused" class="plain stack" aria-live="polite" />
      </div>
    ),
    <Card title="Try a search">
      <form class="row ends" action={AT}>
        <input type="hidden" name="entity" value={entity} />
        <Field label="Words, or a question">
          <input type="search" name="q" value={q} data-key="/" />
        </Field>
        <Submit>Search</Submit>
      </form>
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
          columns={["Name", ["Passages", "figure"], ["Added", "roomy"], [<span class="unseen">Remove</span>, "figure"]]}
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
  ]);
});
