import { execSync } from 'node:child_process';
import { makeEmptyDatabase } from '../empty-database.ts';

export default async function setUp() {
  // Tests that run the command or the sandbox need the current build.
  execSync('npm run --silent build', { stdio: 'inherit' });
  await makeEmptyDatabase();
}
