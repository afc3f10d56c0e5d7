import { lazyPart } from './lazy';

/** CodeMirror, loaded when a page first shows it. */
export const Code = lazyPart('editor', async () => (await import('./CodeEditor')).CodeEditor);
