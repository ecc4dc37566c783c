CREATE TABLE `agents` (
	`name` text PRIMARY KEY NOT NULL,
	`profile` text NOT NULL,
	`settings` text NOT NULL,
	`first_wrapper` text
);
--> statement-breakpoint
CREATE TABLE `notices` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`title` text NOT NULL,
	`detail` text NOT NULL,
	`path` text,
	`raised_at` text NOT NULL,
	`closed_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `notices_open` ON `notices` (`id`) WHERE closed_at is null;--> statement-breakpoint
ALTER TABLE `traces` ADD `outage` text;