import type { Command } from 'commander';
import { addConfigCommands } from './config/commands';
import { addDataCommands } from './data-commands';
import { addMaintenanceCommands } from './maintenance-commands';
import { addEnsembleCommand, addStartCommand } from './platform-commands';

/** In the order of the help. */
export function addCommands(program: Command, addServerCommand: () => void): void {
  addStartCommand(program);
  addServerCommand();
  addEnsembleCommand(program);
  addMaintenanceCommands(program.commandsGroup('Looking after the platform:'));
  addConfigCommands(program.commandsGroup('Config:'));
  addDataCommands(program);
}
