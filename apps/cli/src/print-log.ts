/** Prints a line of the log. Messages quote names that clients chose, so control characters are spelled out. */
export function printLog(level: string, message: string): void {
  const line = message.replace(/\p{Cc}/gu, (character) => JSON.stringify(character).slice(1, -1));
  console.error(`${new Date().toISOString()} ${level.padEnd(5)} ${line}`);
}
