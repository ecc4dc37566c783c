CREATE TABLE `kept_runs` (
	`name` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`run` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `kept_runs_by_age` ON `kept_runs` (`at`);