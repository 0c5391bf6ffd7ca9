"""This program uses the protocol client by itself, with none of MemBot's senses or body.

    python examples/bare_client.py [PORT]

It joins a server on this machine, such as `membot arena --opponent advancebot`. It runs at whoever it sees, and leaves
after the first death.
"""

import random
import sys

from gamebots_client import Batch, Client, Export, commands, messages


def main(port: int = 3000) -> None:
    with Client("127.0.0.1", port, commands.Init(name="Bare")) as client:
        for received in client:
            match received:
                case Export():
                    places = [point.location for point in received.nav_points if point.location]
                    print(f"{received.game.level} has {len(places)} navigation points")
                case Batch(players=[messages.Player(location=tuple() as location) as enemy, *_]):
                    client.send(commands.Move(location, focus_target=enemy.id), commands.Shoot(target=enemy.id))
                case Batch(me=messages.Self(velocity=(0, 0, _))):  # standing still
                    client.send(commands.StopShoot(), commands.Move(random.choice(places)))
                case messages.Killed() | messages.Died():
                    print("I died" if isinstance(received, messages.Died) else f"{received.id} died")
                    return


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
