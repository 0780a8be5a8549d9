// What the CI job that runs these tests says of its own pull request must not reach the commands that they start.
const OF_A_JOB = /^(GITHUB_|CI_|SYSTEM_PULLREQUEST_|BUILD_|BITBUCKET_|BUILDKITE_|CHANGE_)/;

for (const name of Object.keys(process.env)) if (OF_A_JOB.test(name)) delete process.env[name];
