#!/bin/sh
# Starts a GameBots2004 match with no limits, from the game's folder (default /ut2004). docs/live.md has the variables.
set -eu
LC_ALL=C
folder=${1:-/ut2004}

refuse() {
  echo "$*" >&2
  exit 2
}

case ${UT2004_GAME:-deathmatch} in
  deathmatch | BotDeathMatch) game=BotDeathMatch map=${UT2004_MAP:-DM-TrainingDay} ;;
  team-deathmatch | BotTeamGame) game=BotTeamGame map=${UT2004_MAP:-DM-TrainingDay} ;;
  capture-the-flag | BotCTFGame) game=BotCTFGame map=${UT2004_MAP:-CTF-1on1-Joust} ;;
  *) refuse "Set UT2004_GAME to deathmatch, team-deathmatch or capture-the-flag." ;;
esac
case $game:$map in
  BotCTFGame:[Cc][Tt][Ff]-*) ;;
  BotCTFGame:*) refuse "Capture the flag needs a map with flags. Set UT2004_MAP to one whose name begins with CTF-." ;;
esac

# The control port runs console commands, so there must be a password. It goes into the map's URL, where ? or a space
# would end it early. A space in the map's name would cut it off altogether.
case ${MEMBOT_PASSWORD:-} in
  '' | *[!A-Za-z0-9._-]*)
    refuse "Set MEMBOT_PASSWORD to a password that the game can take: ASCII letters, digits, '.', '_' and '-'."
    ;;
esac
case $map in
  *[[:space:]]*) refuse "Set UT2004_MAP to a name without spaces." ;;
esac

# Patch 3374 brings UCC, and leaves the server of 3369 in place but broken.
server=UCC
[ -f "$folder/System/$server" ] || server=ucc-bin-linux-amd64
[ -r "$folder/System/$server" ] ||
  refuse "Cannot read System/UCC (patch 3374) or System/ucc-bin-linux-amd64 (3369) in the game's folder." \
    "Set UT2004_DIR to a Linux install that user $(id -u) may read; see docs/live.md."
for file in GameBots2004.u GameBots2004.ucl GameBots2004.ini; do
  [ -r "$folder/System/$file" ] ||
    refuse "Cannot read System/$file in the game's folder. Copy it there from Pogamut; see docs/live.md."
done

# The server rewrites its ini files and logs beside them, so it runs on a copy of System. The copy leaves out dangling
# links, which the installer makes to the libraries of the host; the image has its own.
work=$(mktemp -d)
cd "$folder"
for entry in *; do
  [ "$entry" = System ] || ln -s "$PWD/$entry" "$work/"
done
find -L System/ -type d | while IFS= read -r path; do mkdir -p "$work/$path"; done
find -L System/ -type f | while IFS= read -r path; do cp "$path" "$work/$path"; done
cd "$work/System"
chmod -R u+w .
chmod u+x "$server"

url="$map?game=GameBots2004.$game?GoalScore=0?TimeLimit=0?MinPlayers=32?MaxPlayers=32"
exec "./$server" server "$url?Password=$MEMBOT_PASSWORD" -nohomedir
