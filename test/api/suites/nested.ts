import { describe, expect, it } from 'vitest';
import { exampleFiles } from '../../support/platform-history.ts';

export function describeNested(service) {
  async function renderWith(from, to) {
    const files = exampleFiles('nested');
    const { id } = await service.api.render({
      files: { ...files, 'composition.yaml': files['composition.yaml'].replace(from, to) },
    });
    return (route) => service.api.get(`/v1/renders/${id}/${route}`);
  }

  describe('the nested XRs of a render', () => {
    it('are rendered and explained, with the secrets of the outer XR masked', async () => {
      const get = await renderWith(
        '          - name: certificate',
        `          - name: login
            base: { apiVersion: v1, kind: Secret }
            patches: [{ fromFieldPath: spec.region, toFieldPath: stringData.password }]
$&`,
      );
      const nested = await get('nested');
      const explanation = await get('explanation?nested=storage&resource=logs&field=spec.forProvider.region');
      expect(nested.body.items).toMatchObject([
        {
          resource: 'storage',
          result: { resources: { content: {}, logs: { spec: { forProvider: { region: '[secret]' } } } } },
        },
      ]);
      expect(explanation.body.field).toMatchObject({ value: '[secret]', writes: [{ step: 'buckets' }] });
      expect(nested.text + explanation.text).not.toContain('eu-north-1');
      expect((await get('explanation?nested=certificate')).status).toBe(422);
    });

    it('end with an error where an XR composes itself', async () => {
      const get = await renderWith('kind: XStorage', 'kind: XSite');
      const { items } = (await get('nested')).body;
      expect(items).toHaveLength(9);
      expect(items.at(-1)).toEqual({
        resource: Array(9).fill('storage').join('/'),
        diagnostics: [
          { code: 'does-not-settle', severity: 'error', message: expect.stringContaining('more than 8 deep') },
        ],
      });
    });
  });
}
