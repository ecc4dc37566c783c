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
	`expected` text,
	`slice` text,
	`critical` integer NOT NULL,
	`version` integer DEFAULT 1 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `cases_by_id` ON `cases` (`agent`,`id`);--> statement-breakpoint
CREATE TABLE `checkpoints` (
	`id` text PRIMARY KEY NOT NULL,
	`step` integer NOT NULL,
	`stage` text,
	`envelope` text
);
--> statement-breakpoint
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
	`judgement` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `traces_id_unique` ON `traces` (`id`);--> statement-breakpoint
CREATE INDEX `traces_by_agent` ON `traces` (`agent`,`mode`);