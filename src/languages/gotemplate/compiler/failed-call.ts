import { toText } from '../../go/bytes.ts';
import { typeOf } from '../../go/value.ts';
import { type FailedCall, Fault, type GivenArgument, type Signature } from '../errors.ts';
import type { Frame, Result } from '../runtime/frame.ts';
import { type Operand, spell, spellOperand } from '../syntax/ast.ts';
import type { Call } from './calls.ts';

/** Adds a call to the error that passes through it. Its arguments are looked at only if someone asks. */
export function throughCall(error: unknown, signature: Signature, call: Call, frame: Frame, piped: Result): unknown {
  if (error instanceof Fault) error.calls.push(() => describeCall(signature, call, frame, piped));
  return error;
}

function describeCall(signature: Signature, { site, written, pipedIn }: Call, frame: Frame, piped: Result): FailedCall {
  const given = written.map(({ operand, evaluate }) => describeArgument(operand, () => evaluate(frame)));
  const feeders =
    pipedIn?.commands.slice(
      0,
      pipedIn.commands.findIndex((command) => command === site),
    ) ?? [];
  const [first] = feeders;
  if (first === undefined) return { ...signature, given, isPiped: false };
  const source = toText(feeders.map(spell).join(' | '));
  const spelling = feeders.length > 1 || first.operands.length > 0 ? `(${source})` : source;
  return { ...signature, given: [...given, { spelling, type: typeOf(piped ?? null) }], isPiped: true };
}

/** Go stops at the first argument that does not fit. The run is over, so evaluating the rest changes nothing. */
function describeArgument(operand: Operand, evaluate: () => Result): GivenArgument {
  const spelling = toText(spellOperand(operand));
  try {
    return { spelling, type: typeOf(evaluate() ?? null) };
  } catch (error) {
    const isUncalled = operand.kind === 'identifier' && error instanceof Fault;
    return { spelling, uncalled: isUncalled ? error.calls[0]?.() : undefined };
  }
}
