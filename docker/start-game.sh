#!/bin/sh
# Starts a GameBots2004 deathmatch with no limits, from the game's folder (default /ut2004).
set -eu
game=${1:-/ut2004}
map=${UT2004_MAP:-DM-TrainingDay}

# The control port runs console commands, so there must be a password. It goes into the map's URL, where ? or a space
# would end it early.
LC_ALL=C
case ${MEMBOT_PASSWORD:-} in
  '' | *[!A-Za-z0-9._-]*)
    echo "Set MEMBOT_PASSWORD to a password that the game can take: ASCII letters, digits, '.', '_' and '-'." >&2
    exit 2
    ;;
esac

for file in System/ucc-bin-linux-amd64 System/GameBots2004.u System/GameBots2004.ucl System/GameBots2004.ini; do
  if [ ! -r "$game/$file" ]; then
    echo "Cannot read $file in the game's folder. Set UT2004_DIR to a server with patch 3369 and GameBots2004;" \
      "see docs/live.md." >&2
    exit 2
  fi
done

# The server rewrites its ini files and logs beside them, so it runs on a copy of System.
work=$(mktemp -d)
for entry in "$game"/*; do
  case ${entry##*/} in
    System) cp -RL "$entry" "$work/System" ;;
    *) ln -s "$entry" "$work/" ;;
  esac
done
cd "$work/System"
chmod -R u+w .
chmod u+x ucc-bin-linux-amd64

url="$map?game=GameBots2004.BotDeathMatch?GoalScore=0?TimeLimit=0?MinPlayers=32"
exec ./ucc-bin-linux-amd64 server "$url?Password=$MEMBOT_PASSWORD" -nohomedir
