// Times the console's screens on large data, in Chromium against the built platform.
import { Quorate } from '@quorate/sdk';
import { launchBrowser, openConsole, type ConsoleUser } from '../support/browser';
import { startExample } from '../support/example';
import { startPlatform, type Platform } from '../support/platform';
import type { Bench } from './harness/bench';
import { counted, median, range } from './harness/timing';

const SERVICES = 2000;
const INSTANCES_EACH = 20;
const LARGE_SERVICE = 10_000;
const KEYS = 20_000;
const KEYS_PER_RELEASE = 2000;
const CHURN = 100;
const USUAL_KEYS = 3000;
const USUAL_TARGET_MS = 1000;

interface Timing {
  step: string;
  elapsedMs: number;
  /** Processor time of the page's thread, which other load on the machine hardly changes. */
  busyMs: number;
}

async function fill(platform: Platform, sdk: Quorate): Promise<void> {
  const register = (service: string, index: number) =>
    sdk.register({ service, address: `10.0.${index >> 8}.${index & 255}`, port: 8080, metadata: { zone: 'a' } });
  for (const service of range(SERVICES)) {
    await Promise.all(range(INSTANCES_EACH).map((index) => register(`service-${service}`, index)));
  }
  await Promise.all(range(LARGE_SERVICE).map((index) => register('large', index)));
  for (const baseRevision of range(KEYS / KEYS_PER_RELEASE)) {
    const keys = range(KEYS_PER_RELEASE).map((index) => [
      `part${baseRevision}.group${index % 40}.key${index}`,
      'value',
    ]);
    const { status, body } = await platform.publish('large', { baseRevision, set: Object.fromEntries(keys) });
    if (status !== 201) throw new Error(body.detail);
  }
}

/** One pass through the screens, from a fresh load of the page. */
async function tour(
  user: ConsoleUser,
  platform: Platform,
  sdk: Quorate,
  round: number,
  record: (timing: Timing) => void,
) {
  const { page } = user;
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime')!.value * 1000;

  /** From just before the action until the page has been drawn with `text` in an element that `selector` matches. */
  async function time(step: string, action: () => Promise<unknown>, selector: string, text = ''): Promise<void> {
    const busyBefore = await busyMs();
    const start = performance.now();
    await action();
    await page.waitForFunction(
      ([selector, text]) => [...document.querySelectorAll(selector)].some((node) => node.textContent.includes(text)),
      [selector, text],
    );
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
    record({ step, elapsedMs: performance.now() - start, busyMs: (await busyMs()) - busyBefore });
  }
  const open = (path: string) => () => page.evaluate((hash) => (location.hash = hash), path);
  const type = (text: string) => () => page.keyboard.insertText(text);
  const press = (key: string) => () => page.keyboard.press(key);

  await user.visit('/');
  await time('Load the console, to the overview', () => page.reload(), '[aria-label=Health]', 'instances up');
  const service = `service-${round}`;
  const victim = await startExample({ connectString: platform.connectString, service });
  await time('Show a kill -9 on the overview', victim.kill, 'tbody tr', victim.id);
  const churn = async () => {
    for (const index of range(CHURN)) {
      await (await sdk.register({ service: `service-${index}`, address: '10.1.0.1', port: 1 })).deregister();
    }
  };
  await time(`Follow ${CHURN} joins and exits on the overview`, churn, 'figure');
  await time('Open the instances of all services', open('/instances'), 'main p', '1–50 of 50,0');
  await page.keyboard.press('/');
  await time('Search them for an address', type('10.0.39.15:'), 'tbody tr:only-child', '10.0.39.15');
  await user.button('Drain 10.0.39.15:8080').click();
  await user.fill({ Reason: 'A benchmark' });
  await time('Drain that instance', press('Enter'), 'tbody', 'Draining');
  await user.button('Undrain 10.0.39.15:8080').click();
  await user.submit('Undrain', { Reason: 'A benchmark' });
  await time('Open the timeline of all services', open('/timeline'), 'main:has(figure svg) tbody', 'Operator');
  await time('Open the services', open('/services'), 'main p', '1–50 of 2,001');
  await page.keyboard.press('/');
  await time('Search the services', type('service-1999'), 'tbody tr:only-child');
  await time('Open the large service', open('/services/large'), 'main p', '1–50 of 10,000');
  await time('Show 500 instances on a page', open('/services/large?perPage=500'), 'tbody tr:nth-child(500)');
  let added: { deregister(): Promise<void> } | undefined;
  const register = async () => (added = await sdk.register({ service: 'large', address: '0.0.0.1', port: 1 }));
  await time('Show a new instance atop those 500', register, 'tbody tr:first-child', '0.0.0.1');
  await added?.deregister();
  await time(
    "Open the large service's timeline",
    open('/services/large/timeline'),
    'main:has(figure svg) tbody',
    'Clean exit',
  );
  await time("Open the large service's znode", open('/znodes/services/large'), '[role=tree]', 'Show more: 9,900');
  await time('Open the large context', open('/config/large'), '[role=treeitem]');
  await user.startEditing();
  await page.getByRole('tree').focus();
  await time('Go to its last key', press('End'), '[aria-selected=true]', 'key1999');
  await page.keyboard.press('Enter');
  await page.getByRole('textbox', { name: 'Value' }).fill(`round ${round}`);
  await time('Save an edit to the draft', press('Enter'), '[role=treeitem]', 'Changed');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await user.button('Review and publish').focus();
  await time('Open the diff', press('Enter'), 'ins');
  await time('Publish', press('Enter'), '[role=alert]', 'Published revision');
  await page.keyboard.press('/');
  await time('Search the keys', type('part7.group3.key1003'), '[role=treeitem]', 'key1003');
  await time('Open a release of 2,000 keys', open('/config/large/releases/1'), 'ins');

  const context = `usual-${round}`;
  const label = `A context of ${counted(USUAL_KEYS)} keys`;
  const keys = range(USUAL_KEYS).map((index) => `group${index % 40}.key${index}`);
  const set = Object.fromEntries(keys.map((key) => [key, 'before']));
  await platform.change('POST', `/config/${context}/releases`, { baseRevision: 0, set });
  await page.getByText('Published revision').waitFor({ state: 'detached' });
  await time(`${label}: open it`, open(`/config/${context}`), '[role=treeitem]', 'before');
  await user.startEditing();
  await time(`${label}: show it as YAML`, () => user.button('YAML').click(), '.cm-line', 'before');
  const retype = () => user.pasteCode('Keys as text', keys.map((key) => `${key}: after\n`).join(''));
  await time(`${label}: paste a change to all, into the draft`, retype, '[role=status]', 'unpublished edits');
  await user.button('Review and publish').focus();
  await time(`${label}: diff all`, press('Enter'), 'ins', 'after');
  await time(`${label}: publish all`, press('Enter'), '[role=alert]', 'Published revision 2');

  await time('Open the audit log', open('/audit'), 'tbody', 'Release');
  await devtools.detach();
}

export async function run(bench: Bench): Promise<void> {
  const platform = await startPlatform();
  const browser = await launchBrowser().catch((error) => platform.stop().then(() => Promise.reject(error)));
  try {
    const sdk = await Quorate.connect({ connect: platform.connectString, sessionTimeoutMs: 40_000 });
    bench.progress(`making ${counted(SERVICES * INSTANCES_EACH + LARGE_SERVICE)} instances and ${counted(KEYS)} keys`);
    await fill(platform, sdk);
    const user = await openConsole(browser, platform, { locale: 'en-US' });
    await user.signIn();
    const timings: Timing[] = [];
    for (const round of range(bench.size(5, 1))) {
      bench.progress(`tour ${round + 1} of the screens`);
      await tour(user, platform, sdk, round, (timing) => timings.push(timing));
    }
    const titles = {
      elapsedMs: 'The console, until it has drawn',
      busyMs: "The console, processor time of the page's thread",
    };
    for (const field of ['elapsedMs', 'busyMs'] as const) {
      bench.section(titles[field]);
      for (const name of new Set(timings.map(({ step }) => step))) {
        const values = timings.filter(({ step }) => step === name).map((timing) => timing[field]);
        const hasTarget = field === 'elapsedMs' && /: (open it|diff all|publish all)$/.test(name);
        bench.record(name, median(values), 'ms', hasTarget ? USUAL_TARGET_MS : undefined);
      }
    }
    await sdk.client.close();
  } finally {
    await Promise.all([browser.close(), platform.stop()]);
  }
}
