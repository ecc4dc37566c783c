CREATE TABLE `letters` (
	`seq` integer PRIMARY KEY NOT NULL,
	`agent` text NOT NULL,
	`id` text NOT NULL,
	`from` text NOT NULL,
	`text` text NOT NULL,
	`thread` text NOT NULL,
	`origin` text NOT NULL,
	`received_at` text NOT NULL,
	`status` text NOT NULL,
	`reason` text,
	`reply` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `letters_by_id` ON `letters` (`agent`,`id`);--> statement-breakpoint
CREATE INDEX `letters_by_agent` ON `letters` (`agent`);--> statement-breakpoint
CREATE INDEX `letters_by_thread` ON `letters` (`agent`,`thread`);--> statement-breakpoint
CREATE INDEX `letters_by_status` ON `letters` (`status`);