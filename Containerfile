# The controller's image: graft, OpenTofu for modules, and the providers that PROVIDERS names.
#   podman build -t graft:0.1.0 --build-arg PROVIDERS="aws@6.46 google random" .

FROM debian:12-slim AS base
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*

FROM base AS build
RUN apt-get update && apt-get install -y --no-install-recommends curl make
WORKDIR /source
COPY scripts/install-debian scripts/debian-packages.txt scripts/
RUN scripts/install-debian build
COPY . .
RUN make build && strip build/graft

# The Debian packages of the libraries that the binary loads. dpkg may know one under /lib or under /usr/lib.
RUN ldd build/graft | awk '$3 ~ /^\// {sub(/^(\/usr)?\/lib/, "*", $3); print $3}' | xargs dpkg --search | cut -d: -f1 \
    | sort -u >/runtime-packages

ARG TOFU_VERSION=1.11.0
RUN release="https://github.com/opentofu/opentofu/releases/download/v$TOFU_VERSION" \
    && archive="tofu_${TOFU_VERSION}_linux_$(dpkg --print-architecture).tar.gz" \
    && curl -fsSL -O "$release/$archive" -O "$release/tofu_${TOFU_VERSION}_SHA256SUMS" \
    && sha256sum --check --ignore-missing "tofu_${TOFU_VERSION}_SHA256SUMS" \
    && tar -xzf "$archive" -C /usr/local/bin tofu

ARG PROVIDERS="aws@6.46 random"
RUN XDG_DATA_HOME=/opt build/graft providers install $PROVIDERS && chmod -R a+rX /opt/graft

FROM base
COPY --from=build /runtime-packages /tmp/
RUN apt-get update && xargs apt-get install -y --no-install-recommends git tzdata </tmp/runtime-packages \
    && rm -rf /var/lib/apt/lists/* /tmp/runtime-packages
COPY --from=build /source/build/graft /usr/local/bin/tofu /usr/local/bin/
COPY --from=build /opt/graft/providers /opt/graft/providers
ENV GRAFT_PROVIDER_PATH=/opt/graft/providers
USER 65532:65532
WORKDIR /tmp
ENTRYPOINT ["graft"]
CMD ["controller", "--listen=:8080"]
