import { Type } from 'typebox';
import { STATES, SUBJECTS } from '../../forges/set-up/set-up.ts';
import { exactly, named, oneOf, shaped } from './common.ts';

export const ServiceAddress = exactly({
  serviceUrl: Type.Optional(
    shaped('^https?://[^?#@\\s]+$', 'an address such as https://crosscheck.example.org', {
      maxLength: 2000,
      description:
        "Where the forge reaches the service, unless CROSSCHECK_PUBLIC_URL says. By default, the request's host.",
    }),
  ),
});

export const ConnectionTest = named(
  'ConnectionTest',
  Type.Object({
    findings: Type.Array(Type.Object({ subject: oneOf(...SUBJECTS), state: oneOf(...STATES), detail: Type.String() }), {
      description: '`warning` is for what could not be tested, or is left to do on the forge.',
    }),
  }),
);

export const WebhookRegistration = named(
  'WebhookRegistration',
  Type.Object({
    url: Type.String(),
    events: Type.Array(Type.String(), { description: "As the forge's own page names them." }),
    problem: Type.Optional(Type.String({ description: 'Why it is not registered, and has to be added by hand.' })),
    secret: Type.Optional(Type.String({ description: 'Only with a `problem`, and only if Crosscheck generated it.' })),
  }),
);
