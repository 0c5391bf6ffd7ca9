# Set MEMBOT_PASSWORD first, as docs/live.md shows. Then:
# The arena, and a bot that learns in it:  docker compose up
# The real game, and a bot there:          UT2004_DIR=/path/to/UT2004 docker compose up game-bot
# What the bot has learned:                docker compose exec bot membot memory arena.memory
#
# UT2004_DIR is mounted read-only, and UT2004_GAME and UT2004_MAP choose the match. Neither image runs as root.
# Ports are published on loopback only: the game's control port runs console commands.
name: membot

x-membot: &membot
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    - &password MEMBOT_PASSWORD=${MEMBOT_PASSWORD:?set it to a password of letters and digits, see docs/live.md}
  restart: unless-stopped

services:
  arena:
    <<: *membot
    command: [arena, --host, 0.0.0.0, --observer-port, '3002', --opponent, advancebot]
    ports:
      - 127.0.0.1:3000:3000
      - 127.0.0.1:3001:3001

  bot:
    <<: *membot
    command: [play, --host, arena, --memory, arena.memory]
    volumes:
      - memories:/data
    depends_on: [arena]

  game:
    profiles: [game]
    platform: linux/amd64
    build:
      context: .
      dockerfile: game.Dockerfile
    init: true
    environment:
      - *password
      - UT2004_GAME
      - UT2004_MAP
    volumes:
      - type: bind
        source: ${UT2004_DIR:-./ut2004}
        target: /ut2004
        read_only: true
        bind:
          create_host_path: false
    ports: # not the arena's, so that both can run
      - 127.0.0.1:3010:3000
      - 127.0.0.1:3011:3001
      - 127.0.0.1:7777:7777/udp

  game-bot:
    <<: *membot
    profiles: [game]
    command: [play, --host, game, --memory, game.memory]
    volumes:
      - memories:/data
    depends_on: [game]

volumes:
  memories:
