"""Hold recordings of bot and observer connections against what the real GameBots2004 server sends and reads.

Usage: check_wire.py [--client-only] RECORDING...

It shares no code with the product, so it finds the mistakes on which the product's client and arena agree.
Prints each kind of fault once, with its count and first place. Exits 1 if there is any.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

SCHEMA = json.loads(Path(__file__).with_name("schema.json").read_text(encoding="utf-8"))
RECORD = re.compile(r"\d+(?:\.\d+)? ([<>]) (.*)")
TWO_WORDS = ("UNKNOWN PLAYER", "LOST CHILD")
MESSAGE = re.compile(r"[A-Z_]+(?: +\{\w+ [^{}]*\})* *|" + "|".join(TWO_WORDS))
PAIR = re.compile(r"\{(\w+) ([^{}]*)\}")

INT = r"-?\d+"
FIXED = r"-?\d+\.\d\d"
NUMBER = r"-?\d+(?:\.\d+)?"
COMMON = {"id": r"[\w.-]+", "string": r".*", "int": INT, "bool": r"(?i:true|false)"}
SERVER_FORMS = COMMON | {"float": FIXED, "vector": ",".join([FIXED] * 3), "rotator": ",".join([INT] * 3)}
CLIENT_FORMS = COMMON | {"float": NUMBER, "vector": ",".join([NUMBER] * 3), "rotator": ",".join([NUMBER] * 3)}

BATCH_ORDER = {"PLS": 0, "TES": 0, "SLF": 1, "PLR": 2, "INV": 3, "MOV": 4, "PRJ": 5, "NAV": 6}
BATCH_ORDER |= {"BOM": 7, "FLG": 7, "HRN": 8, "HRP": 8, "ATR": 9}
OBSERVED_ORDER = ["NFO", "SLF", "MYINV", "PLR", "INV", "NAV", "MOV", "PRJ", "VEH", "FLG", "BOM", "DOM"]
OBSERVED_LINES = {word: spec for word, spec in SCHEMA["server"].items() if "observer" in spec["connections"]}
OBSERVED_LINES |= SCHEMA["observer_server"]
OBSERVED_EXPORT = {"SHS", "NFO", "SPLR", "PLR", "EPLR", "EHS"}
BEFORE_FOLLOWING = {"HELLO_OBSERVER", "PASSWORD", "PASSWDOK", "PASSWDWRONG", "PONG", "ERROR", "UNKNOWN PLAYER", "SLF"}
BEFORE_FOLLOWING |= {*OBSERVED_EXPORT, "SITC", "ITC", "EITC", "SNAV", "NAV", "SNGP", "INGP", "ENGP", "ENAV"}
BEFORE_FOLLOWING |= {"SINV", "INV", "EINV"}
CHEAT_COMMANDS = {"ADDINV", "CHATTR", "PAUSE"}
CHEAT_SETTINGS = {"Invulnerable", "SpeedMultiplier", "RotationRate"}

Fields = dict[str, str]


def form_faults(word: str, fields: Fields, spec: dict, forms: dict[str, str]) -> Iterator[str]:
    for key, value in fields.items():
        kind = spec["fields"].get(key)
        if kind is None:
            yield f"{word} has no key {key}"
        elif not re.fullmatch(forms[kind], value):
            yield f"{word} {key} is not written as a {kind}"


@dataclass
class Connection:
    """What both ends know after the lines seen so far."""

    me: str = ""
    alive: bool = False
    awaited: list[str] = field(default_factory=list)
    weapons: set[str] = field(default_factory=set)
    weapons_ever: set[str] = field(default_factory=set)
    held: str = ""
    held_batches: int = 0
    batch: list[str] | None = None
    time: float = -1.0
    batches: int = 0
    last_scores: int = -5

    def from_server(self, word: str, fields: Fields) -> Iterator[str]:
        spec = SCHEMA["server"].get(word)
        if spec is None or "bot" not in spec["connections"]:
            yield f"a bot is never sent {word}"
            return
        yield from form_faults(word, fields, spec, SERVER_FORMS)
        for key in spec["fields"].keys() - spec["optional"] - fields.keys():
            yield f"{word} always has {key}"
        if self.awaited and word != "PONG" and word != self.awaited.pop(0):
            yield "INIT is answered by CONFCH and then INITED"
        if self.batch is not None:
            yield from self.in_batch(self.batch, word, fields)
        else:
            yield from self.between_batches(word, fields)

    def between_batches(self, word: str, fields: Fields) -> Iterator[str]:
        if word == "BEG":
            time = float(fields.get("Time", "nan"))
            if not time > self.time:
                yield "the time of a batch must advance"
            if not self.alive:
                yield "no batch is sent before SPW or while dead"
            self.batch, self.time = [], time
            self.batches += 1
        elif word in {"SLF", "END", "PLS", "PRJ"}:
            yield f"{word} belongs inside a batch"
        elif word == "INITED":
            self.me = fields.get("BotId", "")
        elif word == "SPW":
            self.alive, self.weapons, self.held = True, set(), ""
        elif word == "DIE":
            self.alive = False
        elif word == "AIN":
            self.weapons.add(fields.get("Id", ""))
            self.weapons_ever |= self.weapons
        elif word == "WUP":
            self.held = ""
        elif word == "CWP":
            self.held, self.held_batches = fields.get("Id", ""), 0
        elif word == "KIL" and fields.get("Id") == self.me:
            yield "a bot's own death is DIE, never KIL"
        elif word == "HIT" and fields.get("WeaponName"):
            yield "HIT WeaponName is always empty"

    def in_batch(self, batch: list[str], word: str, fields: Fields) -> Iterator[str]:
        if word == "END":
            if "SLF" not in batch:
                yield "a batch always has SLF"
            if "PLS" in batch:
                if self.batches - self.last_scores < 5:
                    yield "PLS comes in one batch of five"
                self.last_scores = self.batches
            self.batch = None
            self.held_batches += 1
            return
        if word not in BATCH_ORDER:
            yield f"{word} never falls inside a batch"
            return
        if batch and BATCH_ORDER[word] < BATCH_ORDER[batch[-1]]:
            yield f"{word} comes before {batch[-1]} in a batch"
        batch.append(word)
        if word == "SLF" and fields.get("Weapon") not in self.weapons | {"None"}:
            yield "SLF Weapon is the Id of an AIN"
        elif word == "SLF" and fields.get("Id") != f"SELF_{self.me}":
            yield "SLF Id is SELF_ and the BotId"
        elif word == "PLR" and fields.get("Weapon") in self.weapons_ever:
            yield "PLR Weapon is a class, not an id"
        elif word == "NAV" and "PathNode" in fields.get("Id", ""):
            yield "a batch never lists plain path nodes"
        elif word == "INV" and "NavPointId" in fields:
            yield "INV has no NavPointId in a batch"

    def from_client(self, word: str, fields: Fields) -> Iterator[str]:
        spec = SCHEMA["client"].get(word)
        if spec is None:
            yield f"the server does not know {word}"
            return
        yield from form_faults(word, fields, spec, CLIENT_FORMS)
        if word in CHEAT_COMMANDS or (word == "CONF" and CHEAT_SETTINGS & fields.keys()):
            yield f"{word} is a cheat here"
        elif word == "INIT":
            self.awaited = [] if self.me else ["CONFCH", "INITED"]
            if re.fullmatch(r"0(\.0*)?", fields.get("DesiredSkill", "")):
                yield "DesiredSkill 0 gives the best aim, not the worst"
        elif word == "MOVE" and "FirstLocation" not in fields:
            yield "MOVE does nothing without FirstLocation"
        elif word == "TURNTO" and fields.get("Rotation") == "0,0,0":
            yield "TURNTO with Rotation 0,0,0 faces the world's origin"
        elif word == "RESPAWN" and self.alive:
            yield "RESPAWN while alive is a suicide"
        elif word == "CHANGEWEAPON":
            if fields.get("Id") not in self.weapons_ever | {"best"}:
                yield "CHANGEWEAPON takes the Id of an AIN"
            elif fields["Id"] == self.held and self.held_batches > 1:
                yield "CHANGEWEAPON to the weapon in hand only stops the fire"


@dataclass
class Observation:
    """What both ends of a connection to the observer port know after the lines seen so far."""

    followed: str = ""
    dead: bool = False
    exporting: bool = False
    batch: list[tuple[str, Fields]] | None = None
    time: float = -1.0
    last: str = ""  # word
    new_body: bool = False  # from SPW to the next batch

    def from_server(self, word: str, fields: Fields) -> Iterator[str]:
        spec, last, self.last = OBSERVED_LINES.get(word), self.last, word
        if spec is None:
            yield f"an observer is never sent {word}"
            return
        yield from form_faults(word, fields, spec, SERVER_FORMS)
        for key in spec["fields"].keys() - spec["optional"] - fields.keys():
            yield f"{word} always has {key}"
        if (last == "DIE") != (word == "KIL" and fields.get("Id") == self.followed):
            yield "the followed player's death is DIE and then KIL"
        if not self.followed and word not in BEFORE_FOLLOWING:
            yield f"{word} comes only while a player is followed"
        self.exporting = word == "SHS" or (self.exporting and last != "EHS")
        if self.exporting and word not in OBSERVED_EXPORT:
            yield f"an observer's export has no {word}"
        elif self.exporting and word == "PLR" and "Location" not in fields:
            yield "an observer's export gives the players' places"
        if self.batch is None:
            yield from self.between_batches(word, fields)
        elif word == "END":
            yield from self.batch_faults(self.batch)
            self.batch = None
        else:
            self.batch.append((word, fields))

    def between_batches(self, word: str, fields: Fields) -> Iterator[str]:
        if word == "BEG":
            time = float(fields.get("Time", "nan"))
            if not time >= self.time:
                yield "the time of a batch must not go back"
            self.batch, self.time, self.new_body = [], time, False
        elif word == "END":
            yield "END belongs inside a batch"
        elif word == "SLF":
            self.followed, self.dead = fields.get("BotId", ""), "Health" not in fields
            if "GBxBot" in self.followed:
                yield "the game's own bots cannot be followed"
            if fields.get("Id") == f"SELF_{self.followed}":
                yield "SLF Id is built from the observer, not from the player"
        elif word == "LOST CHILD":
            self.followed = ""
        elif word in {"SPW", "DIE"}:
            self.dead, self.new_body = word == "DIE", word == "SPW"
        elif word == "IPK" and self.new_body and re.search(r"\.(AssaultRifle|ShieldGun)Pickup\d+$", fields["Id"]):
            yield "the starting weapons give no IPK"
        elif word == "HRN" and fields.get("Source") == self.followed:
            yield "an observer does not hear the followed player's own body"
        elif word == "AIN" and ("Melee" in fields) == fields.get("Type", "").endswith("Ammo"):
            yield "AIN describes a weapon, and nothing else"

    def batch_faults(self, batch: list[tuple[str, Fields]]) -> Iterator[str]:
        words = [word for word, _ in batch]
        for word in set(words) - set(OBSERVED_ORDER):
            yield f"{word} never falls inside an observer's batch"
        known = [word for word in words if word in OBSERVED_ORDER]
        if known != sorted(known, key=OBSERVED_ORDER.index):
            yield "an observer's batch is out of order"
        if self.dead and set(words) - {"NFO"}:
            yield "while the player is dead a batch has only NFO"
        carried = {fields.get("Id") for word, fields in batch if word == "MYINV"}
        for word, fields in batch:
            if word == "SLF" and "Health" not in fields:
                yield "in a batch SLF always has Health"
            elif word == "SLF" and fields.get("Weapon") not in carried | {"None"}:
                yield "SLF Weapon is the Id of a MYINV"
            elif word == "PLR" and fields.get("Weapon", "").startswith(("XWeapons.", "UTClassic.")):
                yield "for an observer PLR Weapon is an id, not a class"
            elif word == "NAV" and "PathNode" in fields.get("Id", ""):
                yield "a batch never lists plain path nodes"
            elif word == "INV" and "NavPointId" in fields:
                yield "INV has no NavPointId in a batch"

    def from_client(self, word: str, fields: Fields) -> Iterator[str]:
        spec = SCHEMA["observer_client"].get(word)
        if spec is None:
            yield f"the observer port does not know {word}"
            return
        yield from form_faults(word, fields, spec, CLIENT_FORMS)
        if word == "INIT" and not (fields.get("Id") or fields.get("Name")):
            yield "an observer's INIT needs Id or Name"


GREETINGS = {"HELLO_BOT": Connection, "HELLO_OBSERVER": Observation}


def faults(path: Path, client_only: bool) -> Iterator[tuple[int, str]]:
    opener = gzip.open if path.suffix == ".gz" else open
    connection, batches = Connection(), 0
    with opener(path, "rt", encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            if line.startswith("#") or not line.strip():
                continue
            record = RECORD.fullmatch(line.rstrip("\n"))
            if record is None:
                yield number, "not a line of a recording"
                continue
            direction, text = record.groups()
            word, fields = text if text in TWO_WORDS else text.partition(" ")[0], dict(PAIR.findall(text))
            if word in GREETINGS:
                connection = GREETINGS[word]()
            batches += word == "END"
            side = "server" if direction == "<" else "client"
            check = connection.from_server if side == "server" else connection.from_client
            found = list(check(word, fields))
            if not MESSAGE.fullmatch(text):
                found.append("not in the form WORD {Key value} ...")
            if side == "client" or not client_only:
                yield from ((number, f"{side}: {fault}") for fault in found)
    if not batches:
        yield 0, "the recording holds no batch"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recordings", nargs="+", type=Path)
    parser.add_argument("--client-only", action="store_true", help="judge only the commands")
    args = parser.parse_args()
    found: dict[str, tuple[str, int]] = {}
    for path in args.recordings:
        for number, fault in faults(path, args.client_only):
            first, count = found.get(fault, (f"{path}:{number}", 0))
            found[fault] = first, count + 1
    for fault, (first, count) in found.items():
        print(f"{first}: {fault} ({count} times)")
    print(f"{len(found)} kinds of fault in {len(args.recordings)} recordings")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
