import { type Command, Option } from 'commander';
import { number } from '../common-options';
import { actionsOf } from './lazy';
import { apiCommand, comment, publishingCommand, withSelector, withWaiting, yes } from './options';

function addDraftCommands(draft: Command): void {
  const drafts = actionsOf(() => import('./drafts'));
  apiCommand(draft, 'list', 'list your drafts').action(drafts('list'));
  apiCommand(draft, 'show <context>', 'show its edits, and their conflicts').action(drafts('show'));
  apiCommand(draft, 'keep <context> <key...>', 'settle conflicts with your values').action(drafts('keep'));
  apiCommand(draft, 'discard <context> [key...]', 'drop these edits, or the whole draft').action(drafts('discard'));
  withSelector(publishingCommand(draft, 'publish <context...>', 'publish drafts as one change set')).action(
    drafts('publishDrafts'),
  );
}

function addProposalCommands(proposal: Command): void {
  const proposals = actionsOf(() => import('./proposals'));
  apiCommand(proposal, 'list [context]', 'list those that wait').action(proposals('list'));
  apiCommand(proposal, 'show <id>', 'show its diff').action(proposals('show'));
  withWaiting(apiCommand(proposal, 'approve <id>', "publish someone else's proposal"))
    .addOption(comment())
    .addOption(yes())
    .action(proposals('approve'));
  apiCommand(proposal, 'reject <id>', 'turn it down, or withdraw your own')
    .addOption(comment())
    .action(proposals('reject'));
}

function addCanaryCommands(canary: Command): void {
  const canaries = actionsOf(() => import('./canaries'));
  apiCommand(canary, 'show <context>', 'show its change, and how its instances took it').action(canaries('show'));
  withWaiting(withSelector(apiCommand(canary, 'select <context>', 'choose its instances anew'))).action(
    canaries('select'),
  );
  const id = (): Option => new Option('--id <id>', 'only if this is the canary that runs');
  withWaiting(apiCommand(canary, 'promote <context>', 'release it to every instance'))
    .addOption(id())
    .action(canaries('promote'));
  apiCommand(canary, 'abort <context>', 'take it back').addOption(id()).addOption(comment()).action(canaries('abort'));
}

function addSchemaCommands(schema: Command): void {
  const schemas = actionsOf(() => import('./schemas'));
  apiCommand(schema, 'list', 'list the apps that have one').action(schemas('list'));
  apiCommand(schema, 'get <app>', 'print it').action(schemas('get'));
  apiCommand(schema, 'set <app> <file>', 'check every release against this JSON Schema').action(schemas('set'));
  apiCommand(schema, 'check <app>', 'check the published config against it').action(schemas('check'));
  apiCommand(schema, 'delete <app>', 'remove it').action(schemas('remove'));
}

function addWebhookCommands(webhook: Command): void {
  const webhooks = actionsOf(() => import('./webhooks'));
  apiCommand(webhook, 'list', 'list them, with their last delivery').action(webhooks('list'));
  apiCommand(webhook, 'add <address>', 'add one, and print the secret that signs its deliveries')
    .option('--app <name>', "only for this app's releases")
    .addOption(number('--max-attempts <n>', 'how often a delivery is tried', 1))
    .action(webhooks('add'));
  apiCommand(webhook, 'delete <id>', 'remove one').action(webhooks('remove'));
}

export function addWorkflowCommands(config: Command): void {
  const group = (name: string, description: string): Command => config.command(name).description(description);
  addDraftCommands(group('draft', 'edits that you have saved with --draft'));
  addProposalCommands(group('proposal', 'changes that wait for approval, from --propose'));
  addCanaryCommands(group('canary', 'a change that only some instances have, from --canary-…'));
  withWaiting(apiCommand(config, 'acks <context>', 'show which instances have applied a release'))
    .addOption(number('--revision <n>', 'by default the newest', 0))
    .addOption(new Option('--canary', "the context's canary instead").conflicts('revision'))
    .action(actionsOf(() => import('./acks'))('showAcks'));
  addSchemaCommands(group('schema', "an app's JSON Schema"));
  addWebhookCommands(group('webhook', 'addresses that hear of each release'));
}
