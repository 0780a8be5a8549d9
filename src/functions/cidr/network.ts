import {
  type Address,
  formatAddress,
  formatNetwork,
  hostAt,
  isIpv4Mapped,
  masked,
  type Network,
  netmask,
  parseNetwork,
  sizeOf,
  subnetAt,
} from '../../languages/text/ip.ts';
import { UnsupportedError } from '../../support/errors.ts';

/** A calculation has no answer. */
export class CidrError extends Error {
  override readonly name: string = 'CidrError';
}

/** Reads CIDR notation as Go does, dropping any host bits. */
export function readNetwork(text: string): Network | undefined {
  const network = parseNetwork(text);
  return network && masked(unlessMapped(network));
}

/** The address with this number. A negative one counts back from the end. */
export function hostIn(network: Network, number: number): string {
  const host = hostAt(network, BigInt(number));
  if (host) return formatAddress(unlessMapped(host));
  throw new CidrError(`prefix of ${network.prefixLength} does not accommodate a host numbered ${number}`);
}

export function netmaskOf(network: Network): string {
  return formatAddress(netmask(network));
}

export function subnetOf(network: Network, newBits: number, number: number): string {
  if (newBits < 0 || number < 0) {
    throw new UnsupportedError('Crosscheck cannot tell what function-cidr makes of a negative newBits or netNum');
  }
  const { prefixLength, bits } = network;
  if (prefixLength + newBits > bits) {
    throw new CidrError(`insufficient address space to extend prefix of ${prefixLength} by ${newBits}`);
  }
  const subnet = subnetAt(network, prefixLength + newBits, BigInt(number));
  if (subnet) return formatSubnet(subnet);
  throw new CidrError(`prefix extension of ${newBits} does not accommodate a subnet numbered ${number}`);
}

/** Consecutive subnets, each at the next boundary of its own size. */
export function subnetsOf(network: Network, allNewBits: readonly number[]): string[] {
  const { value: first, bits } = network;
  let previous: Network | undefined;
  return allNewBits.map((newBits) => {
    const prefixLength = extendedLength(network, newBits);
    // Upstream starts from the block before the network, so one that begins at address zero overflows at once.
    previous ??= masked({ bits, value: BigInt.asUintN(bits, first - 1n), prefixLength });
    const taken = masked({ bits, value: previous.value + sizeOf(previous) - 1n, prefixLength });
    const next = { ...taken, value: taken.value + sizeOf(taken) };
    if (next.value >= first + sizeOf(network)) {
      const wanted = `a subnet with a prefix of ${prefixLength} bits after ${formatSubnet(previous)}`;
      throw new CidrError(`not enough remaining address space for ${wanted}`);
    }
    previous = next;
    return formatSubnet(next);
  });
}

function extendedLength({ prefixLength, bits }: Network, newBits: number): number {
  if (newBits < 1) throw new CidrError('must extend prefix by at least one bit');
  if (newBits > 32) throw new CidrError('may not extend prefix by more than 32 bits');
  const length = prefixLength + newBits;
  if (length <= bits) return length;
  const family = bits === 32 ? 'IPv4' : 'IPv6';
  throw new CidrError(`would extend prefix to ${length} bits, which is too long for an ${family} address`);
}

function formatSubnet(subnet: Network): string {
  return formatNetwork(unlessMapped(subnet));
}

/** Go takes such an address for IPv4 in some places and for IPv6 in others. */
function unlessMapped<Checked extends Address>(address: Checked): Checked {
  if (!isIpv4Mapped(address)) return address;
  throw new UnsupportedError('Crosscheck cannot tell what function-cidr makes of IPv4 addresses written as IPv6');
}
