// The commands' own package loads this in place of the service's code.
process.stderr.write(
  'crosscheck: this package has the commands alone, without the service. Install the whole package: in a checkout of ' +
    'Crosscheck, run "npm ci" and "npm pack", and give that tarball to "npm install --global".\n',
);
process.exit(2);
