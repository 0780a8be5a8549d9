import { applyDefaults } from '../../../apiserver/defaults.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import { isObject } from '../../../manifests/json.ts';
import { namespaceOf } from '../../../manifests/kubernetes.ts';
import type { Plan } from '../../plan.ts';
import { smallestOf } from '../../search/xrs/samples.ts';
import { lacksOf } from '../run/missing-inputs.ts';
import { lastRunsOf } from './reads.ts';
import { type Field, typeOf } from './stand-ins.ts';

/** What a real function reads is not traced, so its stand-ins get what any object of their kind must have. */
export function fieldsBySchema(settlement: Settlement, plan: Plan): Field[] {
  const { world, object } = settlement.live;
  const steps = new Set(lastRunsOf(settlement).flatMap(({ step, program }) => (program ? step : [])));
  return lacksOf(settlement, plan)
    .filter(({ step, hasStandIn }) => hasStandIn && steps.has(step))
    .flatMap(({ selector }): Field[] => {
      const { apiVersion = '', kind = '' } = selector;
      const { schema, namespaced } = world.typeOf({ apiVersion, kind });
      const ofSpec = schema?.properties.get('spec');
      const spec = ofSpec && smallestOf(ofSpec, 'spec');
      const type = typeOf(selector);
      const namespace = namespaced && !selector.namespace ? namespaceOf(object) || 'default' : undefined;
      return [
        ...(ofSpec && isObject(spec) ? [{ type, path: ['spec'], shape: () => applyDefaults(spec, ofSpec) }] : []),
        ...(namespace ? [{ type, path: ['metadata', 'namespace'], shape: () => namespace }] : []),
      ];
    });
}
