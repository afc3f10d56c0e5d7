/** The origin at which browsers reach the console. Cookies and redirects take it to be at the root there. */
export function publicOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new Error(`--public-url must be like https://quorate.example.com, without a path, and "${text}" is not.`);
}
