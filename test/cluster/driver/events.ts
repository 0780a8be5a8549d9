/** The warnings about an object, from a resource version on, the latest first. */
export async function warningsAbout(api, { metadata }, sinceVersion = 0) {
  const fieldSelector = `involvedObject.uid=${metadata.uid},type=Warning`;
  const { items } = await api.list({ apiVersion: 'v1', kind: 'Event' }, { fieldSelector });
  const versionOf = (event) => Number(event.metadata.resourceVersion);
  return items
    .filter((event) => versionOf(event) >= Number(sinceVersion))
    .sort((left, right) => versionOf(right) - versionOf(left))
    .map(({ message }) => message);
}
