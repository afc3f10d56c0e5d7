import type { Command, Option } from 'commander';
import { choiceFlag, flag, wholeNumber } from './flags';
import { LOG_FORMATS, LOG_LEVELS } from './log';

export const myId = (): Option =>
  flag('--my-id <n>', "this member's number in zoo.cfg, in place of the file myid").argParser(
    wholeNumber(0, 999_999_999),
  );

export function addLogOptions(command: Command): Command {
  return command
    .addOption(choiceFlag('--log-level <level>', 'the least that is logged', LOG_LEVELS))
    .addOption(choiceFlag('--log-format <format>', 'auto is text on a terminal, and JSON elsewhere', LOG_FORMATS));
}

export function addMemberOptions(command: Command): Command {
  return addLogOptions(command.addOption(myId()));
}
