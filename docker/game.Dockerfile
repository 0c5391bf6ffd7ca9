# Runs a UT2004 dedicated server from files that you mount at /ut2004. The image holds nothing of the game.
FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends libstdc++5 libsdl1.2debian \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 ut2004
COPY start-game.sh /usr/local/bin/start-game.sh
USER ut2004
ENTRYPOINT ["sh", "/usr/local/bin/start-game.sh"]
