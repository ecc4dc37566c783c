ALTER TABLE `cases` ADD `input_digest` text;--> statement-breakpoint
CREATE INDEX `cases_by_input` ON `cases` (`agent`,`input_digest`);