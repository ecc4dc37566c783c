ALTER TABLE `actions` ADD `books` text;--> statement-breakpoint
ALTER TABLE `actions` ADD `quickbooks` text;