import { target } from "../../../../src/shared/core/operation.ts";
import type { Notice } from "../../../../src/shared/work/contracts/notices.ts";
import { dismissNotice } from "../../../../src/shared/work/operations/notices.ts";
import { Action } from "./forms.tsx";
import type { Html } from "./html.ts";

/** The other kinds are work that waits, which Home lists. These mean that something has stopped or gone wrong. */
const ALARMING: Notice["kind"][] = ["outage", "budget", "rollback", "regression", "failed", "upkeep"];
const SHOWN = 4;

/** On every page, until its cause is gone or a person dismisses it. */
export function Alerts({ notices }: { notices: Notice[] }): Html {
  const alarming = notices.filter(({ kind }) => ALARMING.includes(kind));
  return (
    <div id="alerts" class="stack" hidden={alarming.length === 0}>
      {alarming.slice(0, SHOWN).map((notice) => (
        <div class="note alert bad" role="alert">
          <p>
            <strong>{notice.title}</strong> {notice.detail} {notice.path && <a href={notice.path}>Look at it</a>}
          </p>
          <Action to={target(dismissNotice, { id: notice.id })} label="Dismiss" look="quiet" />
        </div>
      ))}
      {alarming.length > SHOWN && <p class="faint small">And {alarming.length - SHOWN} more behind these.</p>}
    </div>
  );
}
