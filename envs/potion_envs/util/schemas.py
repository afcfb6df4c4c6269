"""Short ways to write JSON Schema."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Schema = dict[str, Any]
FLAG: Schema = {"type": "boolean"}
TEXT: Schema = {"type": "string"}


def integer(low: int | None = 0, high: int | None = None) -> Schema:
    limits = {"minimum": low, "maximum": high}
    return {"type": "integer"} | {key: limit for key, limit in limits.items() if limit is not None}


def word(choices: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(choices)}


def array(items: Schema, fewest: int = 0, most: int | None = None) -> Schema:
    limits = {"minItems": fewest} | ({} if most is None else {"maxItems": most})
    return {"type": "array", "items": items, **limits}


def exactly(size: int, items: Schema) -> Schema:
    return array(items, size, size)


def mapping(properties: Mapping[str, Schema], required: Sequence[str] = ()) -> Schema:
    return {"type": "object", "properties": dict(properties), "required": list(required)}


def dict_of(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def any_of(*schemas: Schema) -> Schema:
    """Flat, as some generators of clients cannot nest these."""
    return {"anyOf": [each for schema in schemas for each in schema.get("anyOf", [schema])]}


def or_null(schema: Schema) -> Schema:
    return any_of(schema, {"type": "null"})
