// Every change goes one way: preview, show, ask, send the same request, and wait for the instances.
import type {
  CanarySelector,
  ChangeSetPreview,
  ChangeSetRequest,
  ChangeSetResult,
  ImportPreview,
  Proposal,
} from '@quorate/contract';
import { createInterface } from 'node:readline';
import { ExitCode, Failure, note, type OutputFlags, print } from '../outcome';
import { safeLine } from '../terminal';
import { ackLines, awaitAcks, requireApplied, type WaitFlags } from './acks';
import type { Api, ApiFlags } from './api';
import { describeSelector, diffsLines, problemLine } from './describe';

export interface SelectorFlags {
  canaryPercent?: number;
  canaryId?: string[];
  canaryMetadata?: Record<string, string>;
}

export interface PublishFlags extends ApiFlags, WaitFlags, SelectorFlags {
  comment?: string;
  dryRun?: boolean;
  exitCode?: boolean;
  propose?: boolean;
  yes?: boolean;
}

export type Releases = ChangeSetRequest['releases'];

const NO_CHANGE: ChangeSetPreview = { diffs: [], problems: [], needsApproval: false };

export function selectorOf(flags: SelectorFlags): CanarySelector | undefined {
  const { canaryPercent: percent, canaryId: ids, canaryMetadata: metadata } = flags;
  return (percent ?? ids ?? metadata) === undefined ? undefined : { percent, ids, metadata };
}

/** Prints lines that lead up to a result. JSON has only the result. */
export function say(flags: OutputFlags, lines: readonly string[]): void {
  if (!flags.json) print(flags, undefined, lines);
}

/** Asks only a person who can see the diff. */
export async function confirm(question: string, { yes, json }: { yes?: boolean; json?: boolean }): Promise<void> {
  if (yes || json || !process.stdin.isTTY || !process.stdout.isTTY || process.stdin.readableEnded) return;
  const terminal = createInterface(process.stdin, process.stdout);
  const answer = await new Promise<string>((resolve) =>
    terminal.on('close', () => resolve('')).question(`${question} [y/N] `, resolve),
  );
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error('Nothing was changed.');
}

/** `known` is the preview that came with these releases, if they are an import's. */
export async function publish(api: Api, releases: Releases, flags: PublishFlags, known?: ImportPreview): Promise<void> {
  const request: ChangeSetRequest = { releases, comment: flags.comment, canary: selectorOf(flags) };
  const { diffs, problems, needsApproval } =
    releases.length === 0
      ? NO_CHANGE
      : ((request.canary ? undefined : known) ??
        (await api.send<ChangeSetPreview>('POST', '/change-sets/preview', request)));
  const preview = { diffs, problems, needsApproval };
  say(flags, diffsLines(diffs));
  checkSchemas(preview, flags);

  if (diffs.length === 0) {
    // A job that is run again must not pass because its first run has published what the instances reject.
    const contexts = known?.contexts ?? releases.map(({ context }) => context);
    const targets = contexts.map((context) => ({ context }));
    say(flags, ['Nothing to change.']);
    return finish(api, { status: 'unchanged', ...preview }, targets, flags);
  }
  if (flags.dryRun) {
    if (flags.exitCode) process.exitCode = ExitCode.Different;
    const approval = needsApproval ? ' It would need approval.' : '';
    return print(flags, { status: 'previewed', ...preview }, [`A dry run: nothing was published.${approval}`]);
  }
  if (flags.propose) {
    await confirm('Propose this?', flags);
    const proposal = await api.send<Proposal>('POST', '/proposals', request);
    const next = `Someone else publishes it with: quorate config proposal approve ${proposal.id}`;
    return print(flags, { status: 'proposed', ...preview, proposal }, [`Proposed. ${next}`]);
  }
  if (needsApproval) {
    const message = 'Nothing was published: a second person must approve this. Add --propose.';
    throw new Failure(ExitCode.Denied, 'needs-approval', message, preview);
  }
  await confirm('Publish this?', flags);
  await reportPublished(api, await api.send<ChangeSetResult>('POST', '/change-sets', request), flags, preview);
}

function checkSchemas(preview: ChangeSetPreview, flags: OutputFlags): void {
  const { problems } = preview;
  if (!flags.json) problems.forEach((one) => note(`${problemLine(one)}${one.blocking ? '' : ' (as before)'}`));
  if (!problems.some(({ blocking }) => blocking)) return;
  throw new Failure(ExitCode.BreaksSchema, 'schema-violation', 'Nothing was published: it breaks a schema.', preview);
}

export function reportPublished(
  api: Api,
  result: ChangeSetResult,
  flags: OutputFlags & WaitFlags,
  preview?: Partial<ChangeSetPreview>,
): Promise<void> {
  const { releases, canary } = result;
  say(flags, [
    ...releases.map(({ context, revision }) => `Published revision ${revision} of ${safeLine(context)}.`),
    ...(canary
      ? [`The canary ${canary.id} of ${safeLine(canary.context)} goes to ${describeSelector(canary.selector)}.`]
      : []),
  ]);
  const targets = canary ? [{ context: canary.context, canary }] : releases;
  return finish(api, { status: canary ? 'canary' : 'published', ...preview, ...result }, targets, flags);
}

/** The result is printed even if the wait fails, since the change has been made. */
async function finish(
  api: Api,
  result: object,
  targets: Parameters<typeof awaitAcks>[1],
  flags: OutputFlags & WaitFlags,
): Promise<void> {
  if (!flags.wait) return print(flags, result, []);
  const acks = await awaitAcks(api, targets, flags).catch((error) => {
    print(flags, result, []);
    throw error;
  });
  print(flags, { ...result, acks }, acks.flatMap(ackLines));
  requireApplied(acks, flags);
}
