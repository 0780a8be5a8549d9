#!/usr/bin/env node
import { Command } from 'commander';
import { addCheckCommand } from './check/command.ts';
import { addClientCommands } from './client-commands.ts';
import { addCoverageCommand } from './coverage/command.ts';
import { addExplainCommand } from './explain/command.ts';
import { addRenderCommand } from './render/command.ts';
import { addServiceCommands } from './serve-commands.ts';
import { addSnapshotCommand } from './snapshot/command.ts';
import { version } from './version.ts';

const program = new Command('crosscheck')
  .enablePositionalOptions()
  .version(version)
  .description('See what a Crossplane Composition change does before it reaches a cluster.');

addRenderCommand(program);
addExplainCommand(program);
addCheckCommand(program);
addCoverageCommand(program);

addServiceCommands(program);
addSnapshotCommand(program);
addClientCommands(program);

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

await program.parseAsync();
