"""Holds the declarations against a description of the server that was read from its source."""

import json
from pathlib import Path
from typing import get_type_hints

import msgspec
import pytest

from gamebots_client import commands, control, messages, observing
from gamebots_client.forms import layout
from gamebots_client.wire import Command, Ref, Rot, Vec

SCHEMA = Path(__file__).parents[1] / "support" / "schema.json"
TYPES = {"id": (Ref, str), "string": (Ref, str), "int": (int,), "float": (float,), "bool": (bool,)}
TYPES |= {"vector": (Vec,), "rotator": (Rot,)}
MESSAGES = [getattr(messages, name) for name in messages.__all__]


@pytest.fixture(scope="module")
def schema():
    return json.loads(SCHEMA.read_text())


def on_any_port(schema):
    """Each message with every key that some port sends. A key is optional if one of them may leave it out."""
    merged = dict(schema["server"])
    for word, spec in schema["observer_server"].items():
        other = merged.get(word, spec)
        optional = {*spec["optional"], *other["optional"], *(spec["fields"].keys() ^ other["fields"].keys())}
        merged[word] = {"fields": other["fields"] | spec["fields"], "optional": optional}
    return merged


def faults(kind, spec):
    word, keys = layout(kind)
    hints = get_type_hints(kind, include_extras=True)
    for key, (name, _) in keys.items():
        allowed = TYPES.get(spec[word]["fields"].get(key), ())
        if hints[name] not in (*allowed, *(each | None for each in allowed)):
            yield f"{word} {key}"


def test_every_message_is_declared_with_every_key_and_its_type(schema):
    declared = {word: set(keys) for word, keys in map(layout, MESSAGES)}
    assert declared == {word: set(spec["fields"]) for word, spec in on_any_port(schema).items()}
    assert [fault for kind in MESSAGES for fault in faults(kind, on_any_port(schema))] == []


def test_no_key_is_required_that_the_server_may_leave_out(schema):
    for kind in MESSAGES:
        required = {field.encode_name for field in msgspec.structs.fields(kind) if field.required}
        assert required.isdisjoint(on_any_port(schema)[layout(kind)[0]]["optional"]), kind


@pytest.mark.parametrize(
    ("module", "port"), [(commands, "client"), (control, "control_client"), (observing, "observer_client")]
)
def test_every_command_and_key_is_one_that_the_server_reads(schema, module, port):
    kinds = [kind for kind in Command.__subclasses__() if kind.__module__ == module.__name__]
    assert len(kinds) > 7
    assert [fault for kind in kinds for fault in faults(kind, schema[port])] == []
