ALTER TABLE `documents` ADD `reason_code` text;--> statement-breakpoint
ALTER TABLE `documents` ADD `duplicate_of` text;--> statement-breakpoint
update documents set reason_code = 'voided' where status = 'failed' and reason glob 'Voided by*';--> statement-breakpoint
update documents set reason_code = 'no_executor' where next_attempt_at is not null
    and (instr(reason, 'The executor is not working') or instr(reason, 'MAZDA_EXECUTOR_'));--> statement-breakpoint
update documents set reason_code = 'duplicate', duplicate_of = substr(substr(reason, instr(reason, 'may be a duplicate of expense ') + 30), 1, instr(substr(reason, instr(reason, 'may be a duplicate of expense ') + 30), ':') - 1)
    where status = 'held' and instr(reason, 'may be a duplicate of expense ');--> statement-breakpoint
update documents set reason_code = 'duplicate', duplicate_of = substr(substr(reason, instr(reason, 'may be a duplicate of the expense ') + 34), 1, instr(substr(reason, instr(reason, 'may be a duplicate of the expense ') + 34), ' ') - 1)
    where status = 'held' and instr(reason, 'may be a duplicate of the expense ');--> statement-breakpoint
update traces set judgement = json_set(judgement, '$.scorecard', json((
      select json_group_array(json(iif(
        value ->> 'name' in ('total', 'date', 'currency')
          and (value ->> 'detail' glob 'The * was read as*' or value ->> 'detail' glob 'No * was read,*'),
        json_set(value, '$.code', 'misread'), value)))
      from json_each(judgement, '$.scorecard'))))
    where instr(judgement, ' was read');--> statement-breakpoint
update traces set tool_calls = replace(tool_calls, '"left_out":["Rows with no amount in cents are in no total', '"partial":true,"left_out":["Rows with no amount in cents are in no total')
    where instr(tool_calls, '"left_out":["Rows with no amount in cents are in no total');--> statement-breakpoint
update traces set tool_calls = replace(tool_calls, '"left_out":["More rows: repeat with `offset`. The totals count them all.","Rows with no amount in cents are in no total', '"partial":true,"left_out":["More rows: repeat with `offset`. The totals count them all.","Rows with no amount in cents are in no total')
    where instr(tool_calls, '"left_out":["More rows: repeat with `offset`. The totals count them all.","Rows with no amount in cents are in no total');--> statement-breakpoint
update experiments set summary = json_set(summary, '$.waiting.code', 'step_failed')
    where summary ->> '$.waiting.reason' glob 'A step failed: *';--> statement-breakpoint
update actions set posting = json_set(posting, '$.amount_cents', impact_cents * iif(
      instr(summary, printf('%s, -%d.%02d ', posting ->> 'date', impact_cents / 100, impact_cents % 100)), -1, 1))
    where json_type(posting) = 'object' and posting ->> 'amount_cents' is null;
