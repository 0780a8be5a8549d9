crossplane: 2
digest: 1822c7cae73ae8d2
refused:
  Composition/steps-of-one-name: 'failed to create typed patch object (/steps-of-one-name; apiextensions.crossplane.io/v1, Kind=Composition): .spec.pipeline: duplicate entries for key [step="ready"]'
xrs:
  App/team/steps-of-one-name:
    outcome: synced
