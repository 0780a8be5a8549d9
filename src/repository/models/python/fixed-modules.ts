import { UNKNOWN_DEFAULT } from '../../../engine/pipeline/program.ts';

export const META_MODULE = 'io/k8s/apimachinery/pkg/apis/meta/v1';

export const META_TEXT = `from typing import Any

from pydantic import AwareDatetime, BaseModel, RootModel


class Time(RootModel[AwareDatetime]):
    root: AwareDatetime


class OwnerReference(BaseModel):
    apiVersion: str
    blockOwnerDeletion: bool | None = None
    controller: bool | None = None
    kind: str
    name: str
    uid: str


class ListMeta(BaseModel):
    remainingItemCount: int | None = None
    resourceVersion: str | None = None


class ObjectMeta(BaseModel):
    annotations: dict[str, str] | None = None
    creationTimestamp: Time | None = None
    deletionGracePeriodSeconds: int | None = None
    deletionTimestamp: Time | None = None
    finalizers: list[str] | None = None
    generateName: str | None = None
    generation: int | None = None
    labels: dict[str, str] | None = None
    managedFields: list[dict[str, Any]] | None = None
    name: str | None = None
    namespace: str | None = None
    ownerReferences: list[OwnerReference] | None = None
    resourceVersion: str | None = None
    selfLink: str | None = None
    uid: str | None = None
`;

/** What every open module is made with. It lies at the top of the package. */
export const OPEN_MODULE = '_open';

export const OPEN_TEXT = `import functools

import pydantic

from .${META_MODULE.replaceAll('/', '.')} import ObjectMeta


def unset(name, in_status):
    if name.startswith(("_", "model_")):
        raise AttributeError(name)
    if not in_status:
        raise RuntimeError(f"${UNKNOWN_DEFAULT} {name}")


class Fields(dict):
    """With no schema, an object cannot be told from a map, so this serves as both."""

    in_status = False

    def __getattribute__(self, name):
        return self[name] if name in self else super().__getattribute__(name)

    def __getattr__(self, name):
        return unset(name, type(self).in_status)

    __setattr__ = dict.__setitem__


class StatusFields(Fields):
    in_status = True


def wrap(value, kind):
    if isinstance(value, list):
        return [wrap(item, kind) for item in value]
    return kind({key: wrap(item, kind) for key, item in dict.items(value)}) if isinstance(value, dict) else value


class Part(pydantic.BaseModel, extra="allow"):
    @pydantic.model_validator(mode="before")
    @classmethod
    def _wrap(cls, data):
        if not isinstance(data, dict):
            return data
        given = {key: value for key, value in dict.items(data) if value is not None}
        return {key: wrap(value, StatusFields if key == "status" else Fields) for key, value in given.items()}

    def __getattr__(self, name):
        try:
            return super().__getattr__(name)
        except AttributeError:
            return unset(name, name == "status")


def open_module(api_versions):
    """Gives a module's __getattr__. It takes the apiVersion of each kind, by its name in lower case."""

    @functools.cache
    def model(name):
        if not name[0].isupper():
            raise AttributeError(name)
        if name.lower() not in api_versions:
            return pydantic.create_model(name, __base__=Part)
        own = {"apiVersion": (str, api_versions[name.lower()]), "kind": (str, name)}
        return pydantic.create_model(name, __base__=Part, metadata=(ObjectMeta | None, None), **own)

    return model
`;
