import { formatAddress, isConnectionError } from '@quorate/client';
import { checkRegisterOptions, Quorate, type RegisterOptions } from '@quorate/sdk';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, note } from '../outcome';
import { clientOptionsOf, type ConnectionFlags } from '../znodes/session';
import { Program } from './program';
import { RunExitCode } from './run-exit-code';

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGQUIT'] as const;
const PROBE_INTERVAL_MS = 100;
const PROBE_TIMEOUT_MS = 2000;

export interface RunFlags
  extends ConnectionFlags, Pick<RegisterOptions, 'service' | 'port' | 'address' | 'id' | 'secure' | 'metadata'> {
  zone?: string;
  waitForPort?: boolean;
  linger: number;
  sessionTimeout?: number;
}

export async function runRegistered(name: string, args: readonly string[], flags: RunFlags): Promise<void> {
  try {
    checkRegisterOptions(flags);
    const quorate = await Quorate.connect({
      ...(await clientOptionsOf(flags)),
      // The SDK checks an app's credential, and names a wrong one as such.
      auth: [],
      credential: flags.credential,
      connect: flags.connect,
      zone: flags.zone,
      sessionTimeoutMs: flags.sessionTimeout,
      cacheDir: false,
      onError: ({ message }) => note(message),
    });
    // A program that has ended leaves nothing to linger for.
    process.exit(await supervise(quorate, () => new Program(name, args), flags).finally(() => quorate.close()));
  } catch (error) {
    note(describe(error as Error));
    process.exit(RunExitCode.Failed);
  }
}

async function supervise(quorate: Quorate, start: () => Program, flags: RunFlags): Promise<number> {
  const ending = new AbortController();
  let left: Promise<void> | undefined;
  // Under `npm start`, one Ctrl-C comes twice, and many programs take a second for "stop at once".
  const held = new Set<NodeJS.Signals>();
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      ending.abort();
      held.add(signal);
      void (left ??= quorate.leave(flags.linger)).then(() => held.delete(signal) && program.signalGroup(signal));
    });
  }
  const program = start();
  if (!program.hasStarted) return program.exited;

  let failed = false;
  register(quorate, flags, ending.signal).catch((error: Error) => {
    if (ending.signal.aborted) return;
    failed = true;
    note(`${describe(error)}. Stopping the program.`);
    program.signalGroup('SIGTERM');
  });
  const code = await program.exited;
  ending.abort();
  return failed ? RunExitCode.Failed : code;
}

/** The program is running by now, so an outage is waited out. */
async function register(quorate: Quorate, flags: RunFlags, ending: AbortSignal): Promise<void> {
  const { service, port, address, id, secure, metadata } = flags;
  if (flags.waitForPort) await untilAccepting(address ?? 'localhost', port, ending);
  while (!ending.aborted) {
    try {
      const registration = await quorate.register({ service, port, address, id, secure, metadata });
      if (ending.aborted) return await registration.deregister();
      const { instance } = registration;
      return note(`Registered ${service} at ${formatAddress({ host: instance.address, port })}, as ${instance.id}.`);
    } catch (error) {
      if (!isConnectionError(error)) throw error;
      await quorate.client.connected();
    }
  }
}

async function untilAccepting(host: string, port: number, ending: AbortSignal): Promise<void> {
  note(`Waiting until ${formatAddress({ host, port })} accepts connections.`);
  for (; ; await pause(PROBE_INTERVAL_MS, undefined, { signal: ending })) {
    const socket = connect(port, host).unref();
    const accepted = await once(socket, 'connect', { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).catch(() => null);
    socket.destroy();
    if (accepted !== null) return;
  }
}
