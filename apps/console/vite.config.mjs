import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  // Relative addresses let a proxy serve the console under any prefix.
  base: './',
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    // The content security policy allows no font from a data: address.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1100,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    rolldownOptions: {
      // dotenv also loads files with Node's modules, but the console only has it parse text.
      onLog: (level, log, report) => /externalized.*dotenv/.test(log.message) || report(level, log),
      // So that taking one value from these brings neither zod nor the parsers.
      treeshake: { moduleSideEffects: [{ test: /libs\/(contract|config-text)\//, sideEffects: false }] },
      // Without the tag, the libraries of lazily loaded screens would join this chunk too.
      output: { codeSplitting: { groups: [{ name: 'libraries', test: /node_modules.*js$/, tags: ['$initial'] }] } },
    },
  },
  server: { proxy: { '/api/': 'http://127.0.0.1:8080' } },
});
