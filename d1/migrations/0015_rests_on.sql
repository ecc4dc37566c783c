ALTER TABLE `documents` ADD `rests_on` text;--> statement-breakpoint
CREATE INDEX `documents_by_rule` ON `documents` (`entity`) WHERE rests_on is not null;