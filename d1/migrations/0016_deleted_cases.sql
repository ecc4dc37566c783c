CREATE TABLE `deleted_cases` (
	`seq` integer PRIMARY KEY NOT NULL,
	`agent` text NOT NULL,
	`id` text NOT NULL,
	`identity` text NOT NULL,
	`split` text NOT NULL,
	`input_digest` text,
	`version` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `deleted_cases_by_agent` ON `deleted_cases` (`agent`);