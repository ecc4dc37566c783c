CREATE TABLE `counted_sightings` (
	`id` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `escalations` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`defect` text NOT NULL,
	`bug_id` text NOT NULL,
	`run_id` text,
	`outcome` text,
	`status` text NOT NULL,
	`reason` text,
	`repo_path` text,
	`bug_description` text NOT NULL,
	`metadata` text NOT NULL,
	`sightings` integer NOT NULL,
	`round` integer NOT NULL,
	`approved_command` text,
	`first_seen_at` text NOT NULL,
	`last_seen_at` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `escalations_id_unique` ON `escalations` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `escalations_by_defect` ON `escalations` (`defect`,`repo_path`);--> statement-breakpoint
CREATE INDEX `escalations_by_status` ON `escalations` (`status`);--> statement-breakpoint
CREATE TABLE `hunts` (
	`escalation_id` text NOT NULL,
	`round` integer NOT NULL,
	`hunt` text NOT NULL,
	PRIMARY KEY(`escalation_id`, `round`)
);
