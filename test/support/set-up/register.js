import { register } from 'node:module';

register('./load-types.js', import.meta.url);
