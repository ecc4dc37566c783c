CREATE TABLE `owed_reviews` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`turn` integer DEFAULT 0 NOT NULL,
	`due_at` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `owed_reviews_id_unique` ON `owed_reviews` (`id`);--> statement-breakpoint
CREATE INDEX `owed_reviews_due` ON `owed_reviews` (`due_at`);--> statement-breakpoint
CREATE TABLE `reviews` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`agent` text NOT NULL,
	`subject` text NOT NULL,
	`run_id` text,
	`revision_id` text,
	`verdict` text NOT NULL,
	`outcome` text,
	`summary` text NOT NULL,
	`checks` text NOT NULL,
	`coaching` text NOT NULL,
	`attempt` integer NOT NULL,
	`next_attempt` integer,
	`reviewed_at` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `reviews_id_unique` ON `reviews` (`id`);--> statement-breakpoint
CREATE INDEX `reviews_by_subject` ON `reviews` (`subject`);--> statement-breakpoint
CREATE INDEX `reviews_by_verdict` ON `reviews` (`verdict`);