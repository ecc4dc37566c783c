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
--> statement-breakpoint
ALTER TABLE `notices` ADD `mark` integer;--> statement-breakpoint
ALTER TABLE `notices` ADD `message_id` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `notices` ADD `delivery` text DEFAULT 'skipped' NOT NULL;--> statement-breakpoint
ALTER TABLE `notices` ADD `delivery_reason` text;--> statement-breakpoint
ALTER TABLE `notices` ADD `attempts` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `notices` ADD `next_attempt_at` integer;--> statement-breakpoint
CREATE INDEX `notices_standing` ON `notices` (`id`) WHERE mark is not null;--> statement-breakpoint
CREATE INDEX `notices_owed` ON `notices` (`next_attempt_at`) WHERE next_attempt_at is not null;--> statement-breakpoint
CREATE INDEX `traces_by_subject` ON `traces` (`subject`);