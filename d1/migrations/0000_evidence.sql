CREATE TABLE `agents` (
	`name` text PRIMARY KEY NOT NULL,
	`profile` text NOT NULL,
	`settings` text NOT NULL,
	`first_wrapper` text
);
--> statement-breakpoint
CREATE TABLE `audit` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`at` text NOT NULL,
	`actor` text NOT NULL,
	`action` text NOT NULL,
	`subject` text NOT NULL,
	`detail` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `audit_id_unique` ON `audit` (`id`);--> statement-breakpoint
CREATE TABLE `cases` (
	`seq` integer PRIMARY KEY NOT NULL,
	`agent` text NOT NULL,
	`id` text NOT NULL,
	`identity` text NOT NULL,
	`split` text NOT NULL,
	`input` text,
	`input_digest` text,
	`expected` text,
	`slice` text,
	`critical` integer NOT NULL,
	`version` integer DEFAULT 1 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `cases_by_id` ON `cases` (`agent`,`id`);--> statement-breakpoint
CREATE INDEX `cases_by_input` ON `cases` (`agent`,`input_digest`);--> statement-breakpoint
CREATE TABLE `checkpoints` (
	`id` text PRIMARY KEY NOT NULL,
	`step` integer NOT NULL,
	`stage` text,
	`envelope` text
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`hash` text PRIMARY KEY NOT NULL,
	`kind` text NOT NULL,
	`token_hash` text NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tokens` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`hash` text NOT NULL,
	`name` text NOT NULL,
	`role` text NOT NULL,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL,
	`revoked_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_id_unique` ON `tokens` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_hash_unique` ON `tokens` (`hash`);--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_by_name` ON `tokens` (lower("name")) WHERE revoked_at is null;--> statement-breakpoint
CREATE TABLE `documents` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`entity` text NOT NULL,
	`name` text NOT NULL,
	`sha256` text NOT NULL,
	`size` integer NOT NULL,
	`media_type` text,
	`kind` text,
	`account` text,
	`status` text NOT NULL,
	`reason` text,
	`run_id` text,
	`verdict` text,
	`failure_type` text,
	`fields` text,
	`question` text,
	`answer` text,
	`replaced_by` text DEFAULT '[]' NOT NULL,
	`reclassified` integer DEFAULT false NOT NULL,
	`corrected` integer DEFAULT false NOT NULL,
	`received_at` text NOT NULL,
	`lane` text DEFAULT 'intake' NOT NULL,
	`lease` text,
	`attempts` integer DEFAULT 0 NOT NULL,
	`next_attempt_at` integer,
	`parked` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `documents_id_unique` ON `documents` (`id`);--> statement-breakpoint
CREATE INDEX `documents_by_status` ON `documents` (`entity`,`status`);--> statement-breakpoint
CREATE INDEX `documents_owed` ON `documents` (`next_attempt_at`) WHERE next_attempt_at is not null;--> statement-breakpoint
CREATE TABLE `filed_texts` (
	`id` text PRIMARY KEY NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `entities` (
	`key` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `jobs` (
	`id` text PRIMARY KEY NOT NULL,
	`kind` text NOT NULL,
	`payload` text,
	`status` text NOT NULL,
	`reason` text,
	`rerun` integer DEFAULT false NOT NULL,
	`lease` text,
	`attempts` integer DEFAULT 0 NOT NULL,
	`next_attempt_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `model_calls` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`agent` text NOT NULL,
	`purpose` text NOT NULL,
	`subject` text NOT NULL,
	`model` text NOT NULL,
	`at` text NOT NULL,
	`duration_ms` real NOT NULL,
	`request` text,
	`reply` text,
	`error` text,
	`input_tokens` integer NOT NULL,
	`cached_tokens` integer NOT NULL,
	`output_tokens` integer NOT NULL,
	`cost_microdollars` integer NOT NULL,
	`estimated` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `model_calls_id_unique` ON `model_calls` (`id`);--> statement-breakpoint
CREATE INDEX `model_calls_by_agent` ON `model_calls` (`agent`);--> statement-breakpoint
CREATE TABLE `notices` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`title` text NOT NULL,
	`detail` text NOT NULL,
	`path` text,
	`raised_at` text NOT NULL,
	`closed_at` text,
	`mark` integer,
	`message_id` text DEFAULT '' NOT NULL,
	`delivery` text DEFAULT 'skipped' NOT NULL,
	`delivery_reason` text,
	`attempts` integer DEFAULT 0 NOT NULL,
	`next_attempt_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `notices_open` ON `notices` (`id`) WHERE closed_at is null;--> statement-breakpoint
CREATE INDEX `notices_standing` ON `notices` (`id`) WHERE mark is not null;--> statement-breakpoint
CREATE INDEX `notices_owed` ON `notices` (`next_attempt_at`) WHERE next_attempt_at is not null;--> statement-breakpoint
CREATE TABLE `approvals` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`proposal_id` text NOT NULL,
	`decision` text NOT NULL,
	`actor` text NOT NULL,
	`at` text NOT NULL,
	`reason` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `approvals_id_unique` ON `approvals` (`id`);--> statement-breakpoint
CREATE INDEX `approvals_by_proposal` ON `approvals` (`proposal_id`);--> statement-breakpoint
CREATE TABLE `experiments` (
	`proposal_id` text PRIMARY KEY NOT NULL,
	`summary` text NOT NULL,
	`gates` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `kept_runs` (
	`name` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`run` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `kept_runs_by_age` ON `kept_runs` (`at`);--> statement-breakpoint
CREATE TABLE `pairs` (
	`seq` integer PRIMARY KEY NOT NULL,
	`proposal_id` text NOT NULL,
	`replay` integer NOT NULL,
	`subject` text NOT NULL,
	`version` integer NOT NULL,
	`pair` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `pairs_by_subject` ON `pairs` (`proposal_id`,`replay`,`subject`);--> statement-breakpoint
CREATE TABLE `proposals` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`agent` text NOT NULL,
	`status` text NOT NULL,
	`status_reason` text,
	`reason` text NOT NULL,
	`commands` text NOT NULL,
	`inverse` text NOT NULL,
	`baseline_id` text NOT NULL,
	`revision_id` text,
	`unproven` integer NOT NULL,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `proposals_id_unique` ON `proposals` (`id`);--> statement-breakpoint
CREATE INDEX `proposals_by_agent` ON `proposals` (`agent`);--> statement-breakpoint
CREATE TABLE `studies` (
	`agent` text PRIMARY KEY NOT NULL,
	`at` text NOT NULL,
	`outcome` text NOT NULL,
	`proposal_ids` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `owed_reviews` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`turn` integer DEFAULT 0 NOT NULL,
	`due_at` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `owed_reviews_id_unique` ON `owed_reviews` (`id`);--> statement-breakpoint
CREATE INDEX `owed_reviews_due` ON `owed_reviews` (`due_at`);--> statement-breakpoint
CREATE TABLE `reviews` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`agent` text NOT NULL,
	`subject` text NOT NULL,
	`run_id` text,
	`revision_id` text,
	`verdict` text NOT NULL,
	`outcome` text,
	`summary` text NOT NULL,
	`checks` text NOT NULL,
	`coaching` text NOT NULL,
	`attempt` integer NOT NULL,
	`next_attempt` integer,
	`reviewed_at` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `reviews_id_unique` ON `reviews` (`id`);--> statement-breakpoint
CREATE INDEX `reviews_by_subject` ON `reviews` (`subject`);--> statement-breakpoint
CREATE INDEX `reviews_by_verdict` ON `reviews` (`verdict`);--> statement-breakpoint
CREATE TABLE `spans` (
	`trace_id` text NOT NULL,
	`span_id` text NOT NULL,
	`parent_id` text,
	`step` text,
	`seen_at` integer NOT NULL,
	PRIMARY KEY(`trace_id`, `span_id`)
);
--> statement-breakpoint
CREATE INDEX `spans_by_age` ON `spans` (`seen_at`);--> statement-breakpoint
CREATE TABLE `traces` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`agent` text NOT NULL,
	`mode` text NOT NULL,
	`subject` text NOT NULL,
	`revision_id` text NOT NULL,
	`versions` text NOT NULL,
	`input` text,
	`output` text,
	`tool_calls` text NOT NULL,
	`usage` text NOT NULL,
	`started_at` text NOT NULL,
	`duration_ms` real NOT NULL,
	`judgement` text NOT NULL,
	`outage` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `traces_id_unique` ON `traces` (`id`);--> statement-breakpoint
CREATE INDEX `traces_by_agent` ON `traces` (`agent`,`mode`);--> statement-breakpoint
CREATE INDEX `traces_by_subject` ON `traces` (`subject`);--> statement-breakpoint
CREATE TABLE `cron_firings` (
	`cron` text PRIMARY KEY NOT NULL,
	`last_at` integer NOT NULL,
	`missed` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE `regressions` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`agent` text NOT NULL,
	`revision_id` text NOT NULL,
	`report` text NOT NULL,
	`results` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `regressions_id_unique` ON `regressions` (`id`);--> statement-breakpoint
CREATE INDEX `regressions_by_agent` ON `regressions` (`agent`);--> statement-breakpoint
CREATE TABLE `watches` (
	`agent` text NOT NULL,
	`revision_id` text NOT NULL,
	`status` text NOT NULL,
	`watch` text NOT NULL,
	`seen_runs` integer NOT NULL,
	`seen_cases` integer NOT NULL,
	PRIMARY KEY(`agent`, `revision_id`)
);
