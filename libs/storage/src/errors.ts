/** A stored file is missing or altered, in a way that no crash explains. */
export class DamageError extends Error {
  override readonly name = 'DamageError';
}

/** The directory is sound, but this server must not use it. The message gives the cause and the cure. */
export class UnusableDirectoryError extends Error {
  override readonly name = 'UnusableDirectoryError';
}
