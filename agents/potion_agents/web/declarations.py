"""The part of an export's `index.d.ts` that follows from the view's schema and the manifest."""

import json
from collections.abc import Iterable, Mapping
from textwrap import indent
from typing import Any

from potion_envs.game import Game
from potion_envs.util.schemas import TEXT, Schema
from potion_envs.views import view_schema


def declarations(game: Game, manifest: Mapping[str, Any]) -> str:
    parts = list(manifest["parts"].values())
    types = {
        "Move": _union(game.moves),
        "Agent": _union(manifest["tables"][game.players]["agents"]),
        "Network": _union(manifest["networks"]),
        "Parts": _object({key: _union(each[key] for each in parts) for key in parts[0]}),
        "Described": _type_of(view_schema(game.name)).replace(_union(game.moves), "Move"),
    }
    return "".join(f"\nexport type {name} = {text};\n" for name, text in types.items())


def _type_of(schema: Schema) -> str:
    """The TypeScript type. The schema allows partial views, but exported views are complete."""
    match schema:
        case {"enum": words}:
            return _union(words)
        case {"anyOf": choices}:
            has_object = any(each["type"] == "object" for each in choices)
            full = [each for each in choices if not (has_object and each == TEXT)]
            return " | ".join(map(_type_of, full))
        case {"prefixItems": items}:
            return f"[{', '.join(map(_type_of, items))}]"
        case {"items": item}:
            return f"Array<{_type_of(item)}>"
        case {"properties": keys}:
            # Only the options are closed to other keys, and house rules are there only if chosen.
            optional = keys.keys() - schema["required"] if "additionalProperties" in schema else ()
            return _object({key + "?" * (key in optional): _type_of(keys[key]) for key in keys})
        case {"additionalProperties": value}:
            return f"Record<string, {_type_of(value)}>"
    return schema["type"].replace("integer", "number")


def _union(values: Iterable[Any]) -> str:
    return " | ".join(dict.fromkeys(map(json.dumps, values))) or "never"


def _object(types: Mapping[str, str]) -> str:
    return "{\n" + indent("".join(f"{key}: {text};\n" for key, text in types.items()), "  ") + "}"
