import axe from 'axe-core';
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';
import { requirePackages } from './debian';
import type { Platform } from './platform';

/** Markup, with what addresses and message templates treat as special. It is a valid name for a znode. */
export const MARKUP = '<img src=x onerror=alert(1)> &amp; %2F ?# %{x}';

export function launchBrowser(): Promise<Browser> {
  requirePackages('chromium');
  return chromium.launch({ executablePath: '/usr/bin/chromium' });
}

/** A user at the console, in a browser profile of their own. */
export class ConsoleUser {
  /** What must never happen: uncaught errors, script dialogs, refusals by the content policy, requests to others. */
  readonly faults: string[] = [];
  pageLoads = 0;

  constructor(
    readonly page: Page,
    private readonly platform: Platform,
  ) {
    page.on('load', () => this.pageLoads++);
    page.on('pageerror', (error) => this.faults.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && this.faults.push(message.text()));
    page.on('request', (request) => !request.url().startsWith(`${platform.url}/`) && this.faults.push(request.url()));
    page.on('dialog', (dialog) => {
      this.faults.push(`A script showed "${dialog.message()}"`);
      void dialog.dismiss();
    });
  }

  async submitLogin(password = this.platform.password, username = this.platform.username): Promise<void> {
    await this.page.getByLabel('Username').fill(username);
    await this.page.getByLabel('Password').fill(password);
    await this.button('Sign in').click();
  }

  /** By default as the admin. */
  async signIn(account?: { username: string; password: string }): Promise<void> {
    await this.submitLogin(account?.password, account?.username);
    await this.linkState('Live').waitFor();
  }

  /** Goes to an address within the console, such as `/services`. */
  async visit(path: string): Promise<void> {
    await this.page.goto(`${this.platform.url}/#${path}`);
  }

  /** Clicks a page in the navigation, and then each of the links. */
  async go(section: string, ...links: string[]): Promise<void> {
    await this.page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: section }).click();
    await this.heading(section).waitFor();
    for (const name of links)
      await this.page.getByRole('main').getByRole('link', { name, exact: true }).first().click();
  }

  heading(name: string): Locator {
    return this.page.getByRole('heading', { level: 1, name, exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  region(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole('tab', { name }).click();
  }

  /** Waits until the page, or the open dialog, has the text. */
  async sees(text: string | RegExp): Promise<void> {
    await this.page.getByText(text).first().waitFor();
  }

  /** Pastes over all that is in a CodeMirror editor. */
  async pasteCode(label: string, text: string): Promise<void> {
    const editor = this.page.getByRole('textbox', { name: label, exact: true });
    await editor.press('Control+a');
    await editor.evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', pasted);
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  /** The lines that a CodeMirror editor shows. */
  async codeOf(label: string): Promise<string> {
    const editor = this.page.getByRole('textbox', { name: label, exact: true });
    await editor.waitFor();
    return (await editor.locator('.cm-line').allTextContents()).join('\n');
  }

  linkState(state: string): Locator {
    return this.page.getByRole('status', { name: 'Updates' }).getByText(state);
  }

  row(text: string | RegExp): Locator {
    return this.page.locator('tbody tr', { hasText: text });
  }

  /** Types into the open form. Each field is named by the start of its label. */
  async fill(fields: Record<string, string>): Promise<void> {
    const form = this.page.getByRole('dialog');
    for (const [label, text] of Object.entries(fields)) await form.getByLabel(new RegExp(`^${label}`)).fill(text);
  }

  /** Fills in the open form, clicks its button, and waits until it is accepted. */
  async submit(button: string, fields: Record<string, string> = {}): Promise<void> {
    await this.fill(fields);
    await this.page.getByRole('dialog').getByRole('button', { name: button, exact: true }).click();
    await this.page.getByRole('dialog').waitFor({ state: 'detached' });
  }

  key(key: string): Locator {
    return this.page.getByRole('treeitem').filter({ has: this.page.getByTitle(key, { exact: true }) });
  }

  /** Takes the step from viewing a context to editing it. */
  async startEditing(): Promise<void> {
    await this.button('Edit').click();
    await this.button('Stop editing').waitFor();
  }

  async editKey(key: string, value: string): Promise<void> {
    await this.key(key).click();
    await this.saveValue(value);
  }

  async addKey(key: string, value: string): Promise<void> {
    await this.button('Add a key').click();
    await this.page.getByRole('textbox', { name: 'Key' }).fill(key);
    await this.saveValue(value);
  }

  async saveValue(value: string): Promise<void> {
    await this.page.getByRole('textbox', { name: 'Value' }).fill(value);
    await this.submit('Save to draft');
  }

  /** The lines that the diff on the page shows for a key, each after its sign. */
  async diffOf(key: string): Promise<string[]> {
    const change = this.page.getByRole('group', { name: key, exact: true });
    await change.waitFor();
    return change
      .locator('del, ins')
      .evaluateAll((lines) => lines.map((line) => (line.tagName === 'DEL' ? '-' : '+') + line.textContent));
  }

  /** Publishes the open review. */
  async publish(comment = ''): Promise<void> {
    await this.submit('Publish', { Comment: comment });
  }

  /** Everything that axe finds on the page as it stands, best practices included. */
  async accessibilityViolations(): Promise<string[]> {
    await this.page.evaluate(`if (!window.axe) { ${axe.source} }`);
    const { violations } = await this.page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }

  async close(): Promise<void> {
    await this.page.context().close();
    if (this.faults.length > 0) throw new Error(`In the browser:\n${this.faults.join('\n')}`);
  }
}

/** Opens the console at its login page. */
export async function openConsole(
  browser: Browser,
  platform: Platform,
  options: BrowserContextOptions = {},
): Promise<ConsoleUser> {
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, reducedMotion: 'reduce', ...options });
  const user = new ConsoleUser(page, platform);
  await page.goto(platform.url);
  return user;
}
