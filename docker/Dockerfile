# MemBot: the bot and the arena. From the repository's root: docker build -f docker/Dockerfile -t membot .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/membot && /opt/membot/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
COPY --from=build /opt/membot /opt/membot
RUN useradd --create-home --uid 1000 membot && install -d -o membot -g membot /data
ENV PATH=/opt/membot/bin:$PATH PYTHONUNBUFFERED=1
USER membot
WORKDIR /data
# In this form, docker stop's SIGTERM reaches the bot, which saves and leaves.
ENTRYPOINT ["membot"]
CMD ["--help"]
