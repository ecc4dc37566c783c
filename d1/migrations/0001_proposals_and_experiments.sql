CREATE TABLE `checkpoints` (
	`id` text PRIMARY KEY NOT NULL,
	`step` integer NOT NULL,
	`stage` text,
	`envelope` text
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
ALTER TABLE `cases` ADD `version` integer DEFAULT 1 NOT NULL;