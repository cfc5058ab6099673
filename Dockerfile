ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
# The dependencies come first, so that a change of source keeps their layer.
COPY scripts/install scripts/
COPY scripts/packages/build.txt scripts/packages/
RUN scripts/install build
COPY . .
RUN scripts/build && cd build && cpack

FROM ${BASE}
COPY --from=build /src/build/sandglass_*.deb /tmp/
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /tmp/*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/*
USER 65532:65532
EXPOSE 7433 9433
# The server will not start until further flags give it TLS and tenants with keys, or waive them.
ENTRYPOINT ["sandglassd", "--listen", "0.0.0.0:7433", "--metrics", "0.0.0.0:9433"]
