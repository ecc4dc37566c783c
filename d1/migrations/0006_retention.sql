CREATE TABLE `retention` (
	`one` integer PRIMARY KEY NOT NULL,
	`days` integer,
	`kept_before` text,
	`floors` text NOT NULL,
	`pruned_before` text
);
--> statement-breakpoint
ALTER TABLE `owed_reviews` ADD `failure` text;