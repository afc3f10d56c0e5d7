// What a sample in the manual may use without declaring it.

declare const client: import('quorate/client').Client;
declare const quorate: import('quorate').Quorate;
declare const payments: import('quorate').InstanceList;
declare const Module: typeof import('@nestjs/common').Module;
declare const QuorateModule: typeof import('quorate/nestjs').QuorateModule;

// The reader's own code.
declare const server: import('node:http').Server;
declare const database: { query(sql: string): Promise<object> };
declare const customerId: string;
declare function rebuild(changes: readonly object[]): void;
declare function bill(options: { signal: AbortSignal; fence: number | bigint }): Promise<void>;
