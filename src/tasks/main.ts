import { serveTasks } from '../sandbox/serve-tasks.ts';
import { tasks } from './tasks.ts';

serveTasks(tasks);
