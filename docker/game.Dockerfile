# Runs a UT2004 dedicated server from files that you mount at /ut2004. The image holds nothing of the game.
FROM debian:bookworm-slim
# Patch 3374 comes with libomp, which its installer deletes if the host has one. Patch 3369 needs the other two.
RUN apt-get update \
 && apt-get install -y --no-install-recommends libomp5 libstdc++5 libsdl1.2debian \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 ut2004
COPY start-game.sh /usr/local/bin/start-game.sh
USER ut2004
ENTRYPOINT ["sh", "/usr/local/bin/start-game.sh"]
