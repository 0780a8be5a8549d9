import { UnsupportedError } from '../../../support/errors.ts';
import { explaining, GoError } from '../../go/errors.ts';
import { define, type FunctionTable } from '../../go/function.ts';
import { formatUrl, hostnameOf, parseUrl } from '../../go/url.ts';
import { DefinedString, kindOf, StringMap } from '../../go/value.ts';
import { nilDereference } from './panics.ts';

export const urlFunctions: FunctionTable = {
  urlParse: define(['string'], (text) => {
    const url = explaining('unable to parse url', () => parseUrl(text));
    return new StringMap(Object.entries({ ...url, hostname: hostnameOf(url) }));
  }),
  urlJoin: define(['map[string]any'], (parts) =>
    formatUrl({
      scheme: partOf(parts, 'scheme'),
      host: partOf(parts, 'host'),
      path: partOf(parts, 'path'),
      query: partOf(parts, 'query'),
      opaque: partOf(parts, 'opaque'),
      fragment: partOf(parts, 'fragment'),
      userinfo: userinfoOf(parts),
    }),
  ),
  getHostByName: define(['string'], () => {
    throw new UnsupportedError('getHostByName is not supported: its answer depends on DNS inside the cluster');
  }),
};

function partOf(parts: StringMap, key: string): string {
  const part = parts.get(key);
  if (part === undefined || typeof part === 'string') return part ?? '';
  if (part instanceof DefinedString) return part.value;
  if (part === null) throw nilDereference();
  throw new GoError(`unable to parse ${key} key, must be of type string, but ${kindOf(part)} found`);
}

function userinfoOf(parts: StringMap): string {
  const url = `proto://${partOf(parts, 'userinfo')}@host`;
  return explaining('unable to parse userinfo in dict', () => parseUrl(url).userinfo);
}
