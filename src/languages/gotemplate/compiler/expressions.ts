import { own } from '../../../manifests/json.ts';
import type { FunctionTable } from '../../go/function.ts';
import { builtinFor } from '../library/builtins.ts';
import { type Expression, type Frame, type Held, resultOf } from '../runtime/frame.ts';
import {
  type Chain,
  type Command,
  type FieldPath,
  type Identifier,
  isLiteral,
  type Operand,
  type Pipeline,
  spell,
  type Variable,
} from '../syntax/ast.ts';
import { bindCall, bindShortCircuit, type Call, type Stage } from './calls.ts';
import { bindFields } from './fields.ts';
import { naturalValue } from './parameters.ts';

/** Turns the pipelines of one template into closures, and numbers its variables. */
export class ExpressionCompiler {
  private readonly functions: FunctionTable;
  private readonly slotsByName = new Map([['$', 0]]);

  constructor(functions: FunctionTable) {
    this.functions = functions;
  }

  get slots(): number {
    return this.slotsByName.size;
  }

  slotOf(name: string): number {
    const slot = this.slotsByName.get(name) ?? this.slots;
    this.slotsByName.set(name, slot);
    return slot;
  }

  pipeline(pipeline: Pipeline): Expression {
    const evaluate = this.commands(pipeline);
    if (pipeline.variables.length === 0) return evaluate;
    const targets = pipeline.variables.map((name) => ({ name, slot: this.slotOf(name) }));
    return (frame) => {
      const result = evaluate(frame);
      for (const { name, slot } of targets) {
        if (pipeline.isAssignment) frame.assign(slot, name, result);
        else frame.declare(slot, result);
      }
      return result;
    };
  }

  /** A nil that leaves a command becomes no value. */
  private commands(pipeline: Pipeline): Expression {
    const [head, ...tail] = pipeline.commands;
    const first = this.command(head);
    const later = tail.map((command) => this.command(command, pipeline));
    if (later.length === 0) {
      return (frame) => {
        frame.site = pipeline;
        return first(frame) ?? undefined;
      };
    }
    return (frame) => {
      frame.site = pipeline;
      let result = first(frame) ?? undefined;
      for (const stage of later) result = stage(frame, result) ?? undefined;
      return result;
    };
  }

  private command(command: Command, pipedIn?: Pipeline): Stage {
    const { head } = command;
    const isPiped = pipedIn !== undefined;
    const written = command.operands.map((operand) => ({ operand, evaluate: this.operand(operand) }));
    if (head.kind === 'identifier')
      return this.functionCall(head, { site: command, identifier: head, written, isPiped, pipedIn });
    if ('fields' in head && head.fields.length > 0) return this.fieldAccess(head, { site: head, written, isPiped });

    const hasArguments = isPiped || written.length > 0;
    if (!hasArguments && head.kind !== 'nil') return this.operand(head);
    return (frame) => {
      if (head.kind !== 'pipeline') frame.site = head;
      return frame.fail(hasArguments ? `can't give argument to non-function ${spell(head)}` : 'nil is not a command');
    };
  }

  private operand(operand: Operand): Expression {
    if (isLiteral(operand)) {
      return (frame) => {
        frame.site = operand;
        return naturalValue(frame, operand);
      };
    }
    if (operand.kind === 'pipeline') return this.pipeline(operand);
    if (operand.kind === 'dot' || (operand.kind === 'variable' && operand.fields.length === 0)) {
      const read = this.receiver(operand);
      return (frame) => resultOf(read(frame));
    }
    const call: Call = { site: operand, written: [], isPiped: false };
    return operand.kind === 'identifier'
      ? this.functionCall(operand, { ...call, identifier: operand })
      : this.fieldAccess(operand, call);
  }

  private functionCall({ name }: Identifier, call: Call): Stage {
    const custom = own(this.functions, name);
    if (!custom && (name === 'and' || name === 'or')) return bindShortCircuit(name, call);
    return bindCall(name, custom ?? builtinFor(name, call), call);
  }

  private fieldAccess(path: FieldPath | Variable | Chain, call: Call): Stage {
    const readReceiver = path.kind === 'chain' ? this.operand(path.receiver) : this.receiver(path);
    const readFields = bindFields(path.fields, call);
    return (frame, piped) => readFields(frame, readReceiver(frame), piped);
  }

  /** The variable or dot that an operand starts from. */
  private receiver(operand: Operand): (frame: Frame) => Held {
    if (operand.kind !== 'variable') {
      return (frame) => {
        frame.site = operand;
        return frame.dot;
      };
    }
    const slot = this.slotOf(operand.name);
    return (frame) => {
      frame.site = operand;
      return frame.read(slot, operand.name);
    };
  }
}
