CREATE TABLE `entities` (
	`key` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL
);
