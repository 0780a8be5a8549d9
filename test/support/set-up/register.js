import { register } from 'node:module';

register('./load-types.js', import.meta.url);
register('./load-as-built.ts', import.meta.url);
