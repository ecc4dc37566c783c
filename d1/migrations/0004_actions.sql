CREATE TABLE `actions` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`agent` text NOT NULL,
	`tool` text NOT NULL,
	`input` text NOT NULL,
	`status` text NOT NULL,
	`summary` text NOT NULL,
	`impact_cents` integer NOT NULL,
	`message_id` text,
	`prepared_by` text NOT NULL,
	`created_at` text NOT NULL,
	`decided_by` text,
	`decided_at` text,
	`reason` text,
	`reversed_by` text,
	`reversed_at` text,
	`fingerprint` text NOT NULL,
	`posting` text,
	`sent` integer NOT NULL,
	`owed` integer NOT NULL,
	`blocked` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `actions_id_unique` ON `actions` (`id`);--> statement-breakpoint
CREATE INDEX `actions_by_status` ON `actions` (`status`);--> statement-breakpoint
CREATE INDEX `actions_by_fingerprint` ON `actions` (`fingerprint`);--> statement-breakpoint
CREATE INDEX `actions_owed` ON `actions` (`owed`);--> statement-breakpoint
CREATE TABLE `blanket_rules` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`name` text NOT NULL,
	`agent` text NOT NULL,
	`entity` text NOT NULL,
	`vendor` text,
	`category` text,
	`max_amount_cents` integer NOT NULL,
	`min_confidence` real NOT NULL,
	`recategorise` integer NOT NULL,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL,
	`revoked_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `blanket_rules_id_unique` ON `blanket_rules` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `blanket_rules_by_name` ON `blanket_rules` (`name`) WHERE revoked_at is null;