CREATE TABLE `model_calls` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`agent` text NOT NULL,
	`purpose` text NOT NULL,
	`subject` text NOT NULL,
	`model` text NOT NULL,
	`at` text NOT NULL,
	`duration_ms` real NOT NULL,
	`request` text,
	`reply` text,
	`error` text,
	`input_tokens` integer NOT NULL,
	`cached_tokens` integer NOT NULL,
	`output_tokens` integer NOT NULL,
	`cost_microdollars` integer NOT NULL,
	`estimated` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `model_calls_id_unique` ON `model_calls` (`id`);--> statement-breakpoint
CREATE INDEX `model_calls_by_agent` ON `model_calls` (`agent`);