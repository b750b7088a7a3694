# Each platform builds on its own images, so `docker buildx build --platform linux/amd64,linux/arm64` needs no more.
FROM node:20-bookworm-slim AS node

FROM rust:1-bookworm AS build
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build:binary

# Debian, for the sh that run_command needs and the C library that the binary is tested with.
FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/dist/axe /usr/local/bin/
COPY --from=build /source/LICENSE /source/dist/THIRD-PARTY-NOTICES.txt /usr/share/doc/axe/

# A new volume takes its owner from the folder that it covers.
RUN groupadd --gid 10001 axe \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /home/axe axe \
    && mkdir -p /home/axe/.config/axe/agents /home/axe/.config/axe/skills /home/axe/.local/share/axe \
    && chown -R 10001:10001 /home/axe \
    && mkdir -m 1777 /tmp/axe

# With a read-only root, /tmp/axe is the only place for scratch files.
ENV HOME=/home/axe TMPDIR=/tmp/axe XDG_CACHE_HOME=/tmp/axe/cache
USER 10001:10001
WORKDIR /home/axe
ENTRYPOINT ["axe"]
