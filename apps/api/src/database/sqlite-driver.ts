import Libsql from 'libsql';

interface Statement {
  reader: boolean;
  all(...parameters: unknown[]): unknown[];
  run(...parameters: unknown[]): Libsql.RunResult;
}

/**
 * libsql in the shape of better-sqlite3, for TypeORM. libsql takes a lone object parameter, even null, for a set of
 * named parameters, so statements get theirs as one array.
 */
export function SqliteDriver(file: string, options: { timeout: number }): object {
  const database = new Libsql(file, { timeout: options.timeout });
  return {
    pragma: (source: string) => database.pragma(source),
    close: () => database.close(),
    prepare(sql: string): Statement {
      const statement = database.prepare(sql);
      return {
        reader: statement.reader,
        all: (...parameters) => statement.all(parameters),
        run: (...parameters) => statement.run(parameters),
      };
    },
  };
}
