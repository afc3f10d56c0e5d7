/** As `env` and shells have them. The low codes of the other commands would be taken for the program's own. */
export enum RunExitCode {
  Failed = 125,
  NotRunnable = 126,
  NotFound = 127,
  /** Plus the number of the signal that ended the program. */
  Signalled = 128,
}
