CREATE TABLE `bots` (
	`agent` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL
);
