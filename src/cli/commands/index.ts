import { Command } from "commander";

type Load = () => Promise<object>;

/** By their headings in --help: each command's name, and the file that exports it. */
const COMMANDS: Record<string, Record<string, Load>> = {
  Running: {
    serve: () => import("./serve.ts"),
    demo: () => import("./demo.ts"),
    doctor: () => import("./doctor.ts"),
    deploy: () => import("./deploy.ts"),
    executor: () => import("./executor.ts"),
    mcp: () => import("./mcp.ts"),
    spend: () => import("./loop/spend.ts"),
  },
  Documents: {
    ingest: () => import("./documents/ingest.ts"),
    verify: () => import("./documents/verify.ts"),
    documents: () => import("./documents/documents.ts"),
    review: () => import("./documents/review.ts"),
    correct: () => import("./documents/correct.ts"),
    answer: () => import("./documents/refile.ts"),
    entries: () => import("./documents/entries.ts"),
    retry: () => import("./documents/refile.ts"),
    reclassify: () => import("./documents/refile.ts"),
    split: () => import("./documents/refile.ts"),
    join: () => import("./documents/refile.ts"),
  },
  Books: {
    expenses: () => import("./books/expenses.ts"),
    categories: () => import("./books/categories.ts"),
    settings: () => import("./books/settings.ts"),
  },
  Editing: {
    "add-expense": () => import("./books/edit-expenses.ts"),
    "edit-expense": () => import("./books/edit-expenses.ts"),
    categorise: () => import("./books/edit-expenses.ts"),
    itemise: () => import("./books/edit-expenses.ts"),
    unitemise: () => import("./books/edit-expenses.ts"),
    void: () => import("./books/edit-expenses.ts"),
    unvoid: () => import("./books/edit-expenses.ts"),
    history: () => import("./books/history.ts"),
    undo: () => import("./books/history.ts"),
  },
  Matching: {
    resolve: () => import("./books/matches.ts"),
    match: () => import("./books/matches.ts"),
    unmatch: () => import("./books/matches.ts"),
    pay: () => import("./books/matches.ts"),
    settle: () => import("./books/matches.ts"),
    "mark-paid": () => import("./books/matches.ts"),
    rows: () => import("./books/rows.ts"),
    "mark-row": () => import("./books/rows.ts"),
    "split-row": () => import("./books/rows.ts"),
  },
  Organising: {
    vendors: () => import("./books/vendors.ts"),
    "add-vendor": () => import("./books/vendors.ts"),
    "edit-vendor": () => import("./books/vendors.ts"),
    "merge-vendors": () => import("./books/vendors.ts"),
    "category-tree": () => import("./books/category-tree.ts"),
    "add-category": () => import("./books/category-tree.ts"),
    "edit-category": () => import("./books/category-tree.ts"),
    "remove-category": () => import("./books/category-tree.ts"),
    entities: () => import("./books/entities.ts"),
  },
  Access: {
    "sign-in": () => import("./tokens.ts"),
    tokens: () => import("./tokens.ts"),
    "add-token": () => import("./tokens.ts"),
    "resume-token": () => import("./tokens.ts"),
    "revoke-token": () => import("./tokens.ts"),
  },
  Closing: {
    accounts: () => import("./books/accounts.ts"),
    "add-account": () => import("./books/accounts.ts"),
    "edit-account": () => import("./books/accounts.ts"),
    "merge-accounts": () => import("./books/accounts.ts"),
    "move-statement": () => import("./books/accounts.ts"),
    "set-balance": () => import("./books/accounts.ts"),
    months: () => import("./books/months.ts"),
    close: () => import("./books/months.ts"),
    reopen: () => import("./books/months.ts"),
  },
  "What the manager reads": {
    snapshot: () => import("./manager/snapshot.ts"),
    rules: () => import("./manager/library.ts"),
    library: () => import("./manager/library.ts"),
  },
  "In and out": {
    import: () => import("./books/import.ts"),
    export: () => import("./books/export.ts"),
    report: () => import("./books/report.ts"),
    audit: () => import("./books/audit.ts"),
    repair: () => import("./books/repair.ts"),
    quickbooks: () => import("./manager/quickbooks.ts"),
    backup: () => import("./backup.ts"),
    restore: () => import("./backup.ts"),
  },
  Agents: {
    agents: () => import("./loop/agents.ts"),
    "add-agent": () => import("./loop/agents.ts"),
    configure: () => import("./loop/agents.ts"),
    "import-cases": () => import("./loop/import-cases.ts"),
    run: () => import("./loop/runs.ts"),
    runs: () => import("./loop/runs.ts"),
    "correct-run": () => import("./loop/runs.ts"),
    wrapper: () => import("./loop/wrapper.ts"),
    propose: () => import("./loop/propose.ts"),
  },
  "The manager": {
    ask: () => import("./manager/ask.ts"),
    controls: () => import("./manager/ask.ts"),
    actions: () => import("./manager/actions.ts"),
  },
  Improving: {
    improve: () => import("./loop/improve.ts"),
    proposals: () => import("./loop/proposals.ts"),
    approve: () => import("./loop/approve.ts"),
    reject: () => import("./loop/reject.ts"),
    revisions: () => import("./loop/revisions.ts"),
    rollback: () => import("./loop/rollback.ts"),
    eval: () => import("./documents/eval.ts"),
  },
  "The fleet": {
    fleet: () => import("./fleet/fleet.ts"),
    team: () => import("./fleet/team.ts"),
    hunt: () => import("./fleet/hunt.ts"),
  },
  Escalating: {
    escalate: () => import("./fleet/escalations.ts"),
    escalations: () => import("./fleet/escalations.ts"),
  },
  Watching: {
    notices: () => import("./notices.ts"),
    trainer: () => import("./loop/trainer.ts"),
    failures: () => import("./operations.ts"),
    retention: () => import("./operations.ts"),
    jobs: () => import("./notices.ts"),
    regression: () => import("./loop/watching.ts"),
    posted: () => import("./loop/watching.ts"),
  },
};

async function commandIn(load: Load, name: string, heading: string): Promise<Command> {
  const found = Object.values(await load()).find((each) => each instanceof Command && each.name() === name);
  if (!found) throw new Error(`The command ${name} is not in the file that commands/index.ts gives for it.`);
  return found.helpGroup(`${heading}:`);
}

/** The command of that name alone, since loading is most of a short run's time. For any other word, all of them. */
export function loadCommands(word?: string): Promise<Command[]> {
  const all = Object.entries(COMMANDS).flatMap(([heading, group]) =>
    Object.entries(group).map(([name, load]) => ({ heading, name, load })),
  );
  const named = all.filter(({ name }) => name === word);
  return Promise.all((named.length > 0 ? named : all).map(({ load, name, heading }) => commandIn(load, name, heading)));
}
