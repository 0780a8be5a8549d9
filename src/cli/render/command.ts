import { type Command, Option } from 'commander';
import { type RenderFlags, USAGE_EXIT_CODE } from './flags.ts';

// These choose how Crossplane's own command runs containers. Scripts pass them, and they mean nothing here.
const IGNORED_FLAGS = [
  '--cache-dir <dir>',
  '--max-concurrency <count>',
  '--crossplane-version <version>',
  '--crossplane-image <image>',
  '--crossplane-binary <file>',
  '--crossplane-docker-network <name>',
  '--config <file>',
  '--verbose',
];

/** Collects a repeatable flag. One use may hold several values, unless a backslash escapes their separator. */
function splitOn(separator: string): (text: string, earlier?: readonly string[]) => string[] {
  const unescaped = new RegExp(String.raw`(?<!\\)${separator}`);
  return (text, earlier = []) => [
    ...earlier,
    ...text
      .split(unescaped)
      .filter(Boolean)
      .map((value) => value.replaceAll(`\\${separator}`, separator)),
  ];
}

/** Declares the arguments and flags of `crossplane render`, which `explain` shares. */
export function declareRenderInputs(command: Command): Command {
  command
    .argument('<xr>', 'a file with the composite resource or claim')
    .argument('<composition>', 'a file with the Composition')
    .argument('[functions]', 'a file or folder of Functions; without it, built-ins are chosen by name')
    .option('-o, --observed-resources <path>', 'composed resources that already exist')
    .option('-e, --required-resources <path>', 'resources that functions may ask for; repeatable', splitOn(','))
    .option('--extra-resources <path>', 'the older name of --required-resources', splitOn(','))
    .option('-s, --required-schemas <dir>', 'OpenAPI v3 documents that functions may ask for')
    .option('--function-credentials <path>', 'Secrets that steps name as credentials')
    .option('--context-files <key=file>', 'a context key, from a YAML or JSON file; repeatable', splitOn(';'))
    .option('--context-values <key=value>', 'a context key, as YAML or JSON; repeatable', splitOn(';'))
    .option('--xrd <file>', "the XRD, for the XR's defaults and layout")
    .option('--discover', 'find the XRD, Functions and required resources in the repository, as "check" does')
    .option('-a, --function-annotations <key=value>', 'an annotation for every Function; repeatable', splitOn(','))
    .option('-f, --project-file <file>', 'the project whose functions to use; by default the nearest one')
    .option('--run-functions', 'build and start real functions, from source or from an image, in isolation')
    .option('--offline', 'take KCL modules and the CRDs for models only from the cache')
    .option('--timeout <duration>', 'how long the render may take', '1m')
    .option('--conditional-steps', 'accept "if" on a pipeline step, which Crossplane does not')
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : USAGE_EXIT_CODE));
  for (const flags of IGNORED_FLAGS) command.addOption(new Option(flags).hideHelp());
  return command;
}

export function addRenderCommand(program: Command): void {
  declareRenderInputs(
    program.command('render').description('Render one XR, as "crossplane render" does, with no Docker'),
  )
    .option('-x, --include-full-xr', "also print the XR's own metadata and spec")
    .option('-r, --include-function-results', 'also print events, as documents of kind Result')
    .option('-c, --include-context', 'also print the final context')
    .option('--verify', 'where a step has both a built-in and an endpoint, run both and fail if they differ')
    .action(async (xr: string, composition: string, functions: string | undefined, flags: RenderFlags) => {
      const { runRender } = await import('./run.ts');
      process.exitCode = await runRender({ xr, composition, functions, ...flags });
    });
}
