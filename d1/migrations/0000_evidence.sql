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
	`critical` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `cases_by_id` ON `cases` (`agent`,`id`);--> statement-breakpoint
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
	`expense_ids` text DEFAULT '[]' NOT NULL,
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