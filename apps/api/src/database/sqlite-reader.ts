import { Worker } from 'node:worker_threads';

/** All that the thread does. It answers in the order asked. */
const THREAD = `
  const { parentPort, workerData } = require('node:worker_threads');
  const database = new (require('node:sqlite').DatabaseSync)(workerData, { readOnly: true, timeout: 5000 });
  parentPort.on('message', ([sql, parameters]) => {
    try {
      parentPort.postMessage({ rows: database.prepare(sql).all(...parameters) });
    } catch ({ message }) {
      parentPort.postMessage({ failure: message });
    }
  });`;

interface Answer {
  rows?: unknown[];
  failure?: string;
}

/**
 * A second connection, on a thread of its own. SQLite blocks its caller, and a search through a million rows would
 * otherwise hold up every request, every check and the news of a crash for a second.
 */
export class SqliteReader {
  private thread: Worker | undefined;
  private readonly waiting: ((answer: Answer) => void)[] = [];

  constructor(private readonly file: string) {}

  async query(sql: string, parameters: unknown[]): Promise<unknown[]> {
    (this.thread ??= this.start()).postMessage([sql, parameters]);
    const { rows, failure } = await new Promise<Answer>((resolve) => this.waiting.push(resolve));
    if (!rows) throw new Error(failure);
    return rows;
  }

  async close(): Promise<void> {
    await this.thread?.terminate();
  }

  private start(): Worker {
    let failure = 'the database is closed';
    return new Worker(THREAD, { eval: true, workerData: this.file })
      .on('message', (answer: Answer) => this.waiting.shift()?.(answer))
      .on('error', (error: Error) => (failure = error.message))
      .on('exit', () => {
        this.thread = undefined;
        for (const answer of this.waiting.splice(0)) answer({ failure });
      });
  }
}
