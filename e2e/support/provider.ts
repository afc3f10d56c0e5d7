import { pathToFileURL } from 'node:url';
import { built } from './files';
import { type Child, startNode } from './processes';

/** A process that does nothing but keep one instance registered, with the built SDK. */
export async function startProvider(options: {
  connect: string;
  service: string;
  id: string;
  sessionTimeoutMs?: number;
}): Promise<Child> {
  const script = `
    const { Quorate } = await import(${JSON.stringify(pathToFileURL(built('sdk.js')).href)});
    const options = ${JSON.stringify(options)};
    await (await Quorate.connect(options)).register({ ...options, address: '127.0.0.1', port: 8080 });
    console.log('registered');`;
  const child = startNode(['--input-type=module', '--eval', script]);
  await child.waitForOutput(/^registered/m).catch(async (error) => {
    await child.kill();
    throw error;
  });
  return child;
}
