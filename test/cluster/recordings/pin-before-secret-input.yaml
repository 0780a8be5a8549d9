crossplane: 2
digest: cee3017357220683
xrs:
  XApp/team/pin-before-secret-input:
    failures:
      .: 'cannot compose resources: pipeline step "patches" returned a fatal result: cannot get Function input: cannot get function input *v1beta1.Resources from *v1.RunFunctionRequest: cannot unmarshal JSON from *structpb.Struct into *v1beta1.Resources: json: cannot unmarshal Go value of type v1beta1.Resources: unknown name "writeConnectionSecretToRef"'
    outcome: failed
