# `tomc` alone, as an MCP server on stdio or as `tomc serve`. docs/setup.md has the commands.

FROM docker.io/library/rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package tomc

FROM docker.io/library/debian:bookworm-slim
# `tomc model install` needs the certificates, and a handoff asks Git for the state of a project.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 tomc \
    && install --directory --owner tomc --group tomc --mode 700 /data
COPY --from=build /source/target/release/tomc /usr/local/bin/tomc

USER 1000
WORKDIR /home/tomc
ENV TOMC_MEMORY_PATH=/data/memory.sqlite3
VOLUME /data
EXPOSE 8662
ENTRYPOINT ["tomc"]
CMD ["mcp"]
