ALTER TABLE `tokens` ADD `agent` text;--> statement-breakpoint
update agents set profile = json_set(profile, '$.plain', json('true'))
  where json_type(first_wrapper) = 'object' and profile ->> 'evaluation' != 'figures' and (
    instr(replace(first_wrapper ->> 'prompt_template', '{{input}}', ''), '{{')
    or json_array_length(first_wrapper, '$.toolset')
    or exists (select 1 from cases where cases.agent = agents.name and cases.input glob '[[]*'));
