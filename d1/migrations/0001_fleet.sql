CREATE TABLE `fleet_agents` (
	`slot` text PRIMARY KEY NOT NULL,
	`agent` text NOT NULL,
	`throwaway` integer NOT NULL,
	`tag` text NOT NULL,
	`letta_id` text,
	`writes_files` integer NOT NULL,
	`adopted_as` text,
	`revision_id` text,
	`digest` text,
	`projections` integer,
	`fault` text,
	`failures` integer NOT NULL,
	`used_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `fleet_agents_letta_id_unique` ON `fleet_agents` (`letta_id`);--> statement-breakpoint
CREATE TABLE `fleet_install` (
	`one` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`last_check` text
);
--> statement-breakpoint
CREATE TABLE `fleet_locks` (
	`name` text PRIMARY KEY NOT NULL,
	`holder` text NOT NULL,
	`expires_at` integer NOT NULL
);
