import {
  type Address,
  asIpv6,
  contains,
  formatAddress,
  isIpv4Mapped,
  parseAddress,
  trailingIpv4,
} from '../../text/ip.ts';
import { fail } from '../errors.ts';
import { display } from '../runtime/text.ts';
import { asText, type Value } from '../runtime/values.ts';
import { networkArgument, networkFunctions } from './cidr.ts';
import { type Members, native, unavailable } from './native.ts';

const MULTICAST = '224.0.0.0/4 ff00::/8';
/** IANA's special-purpose ranges, which are not reachable from everywhere. */
const NOT_GLOBAL =
  '0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 ' +
  '192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 2001:db8::/32 2001:2::/48';

export function net(): Members {
  const normalize = ofAddress('', formatAddress);
  return {
    split_host_port: native(['ip_end_point'], ([endpoint]) => splitHostPort(asText(endpoint))),
    join_host_port: native(['host', 'port'], ([host, port]) =>
      [display(host).replace(/^.*:.*$/s, '[$&]'), display(port)].join(':'),
    ),
    fqdn: unavailable('net.fqdn', 'it needs DNS'),
    parse_IP: normalize,
    IP_string: normalize,
    to_IP4: converting('IPv6', (address, text) => {
      const endsInIpv4 = address.value < 2n ** 32n || isIpv4Mapped(address);
      return endsInIpv4 ? formatAddress(trailingIpv4(address)) : `can not parse ${text} ipv6 to ipv4!`;
    }),
    to_IP6: converting('IPv4', (address) => formatAddress(asIpv6(address))),
    is_IP: ofAddress(false, () => true),
    is_IPv4: ofAddress(false, ({ bits }) => bits === 32),
    is_IPv6: ofAddress(false, ({ bits }) => bits === 128),
    is_unspecified_IP: ofAddress(false, ({ value }) => value === 0n),
    is_loopback_IP: ofAddress(false, (address) => isIn(address, '127.0.0.0/8 ::1')),
    is_multicast_IP: ofAddress(false, (address) => isIn(address, MULTICAST)),
    is_interface_local_multicast_IP: ofAddress(false, (address) => multicastScope(address) === 1n),
    is_link_local_multicast_IP: ofAddress(
      false,
      (address) => multicastScope(address) === 2n || isIn(address, '224.0.0.0/24'),
    ),
    is_link_local_unicast_IP: ofAddress(false, (address) => isIn(address, '169.254.0.0/16 fe80::/10')),
    is_global_unicast_IP: ofAddress(false, isGlobalUnicast),
    ...networkFunctions(),
  };
}

function ofAddress(ifInvalid: Value, apply: (address: Address) => Value): Value {
  return native(['ip'], ([text]) => {
    const address = parseAddress(asText(text));
    return address ? apply(address) : ifInvalid;
  });
}

/** These return their complaint as a string. */
function converting(triedLast: string, convert: (address: Address, text: string) => string): Value {
  return native(['ip'], ([given]) => {
    const text = asText(given);
    const address = parseAddress(text);
    return address
      ? convert(address, text)
      : `can not both parse ${text} to ipv6 and ipv4,err:invalid ${triedLast} address syntax`;
  });
}

function isIn(address: Address, networks: string): boolean {
  return networks.split(' ').some((cidr) => contains(networkArgument(cidr), address));
}

function multicastScope(address: Address): bigint | undefined {
  return isIn(address, 'ff00::/8') ? (address.value >> 112n) & 0xfn : undefined;
}

function isGlobalUnicast(address: Address): boolean {
  if (isIn(address, '64:ff9b::/96')) return isGlobalUnicast(trailingIpv4(address));
  return isIn(address, '192.0.0.9 192.0.0.10') || (isIn(address, '0.0.0.0/0 2000::/3') && !isIn(address, NOT_GLOBAL));
}

function splitHostPort(endpoint: string): Value {
  const [, bracketed, bare, port] = /^(?:\[([^[\]]*)\]|([^:[\]]*)):([^:[\]]*)$/.exec(endpoint) ?? [];
  return port === undefined ? fail(`ip_end_point "${endpoint}" is not host:port`) : [bracketed ?? bare, port];
}
