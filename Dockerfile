# skillpin-server. See docs/operations.md.
FROM node:20-bookworm AS node

FROM rust:1.95-bookworm AS build
COPY --from=node /usr/local /usr/local
WORKDIR /src
COPY . .
RUN cargo xtask dist server && mkdir -m 700 /data

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /src/dist/skillpin-server /usr/local/bin/skillpin-server
COPY --from=build --chown=nonroot:nonroot /data /data
# Inside a container, loopback cannot be reached. `docker run --publish` decides who can connect.
ENV SKILLPIN_DATA=/data SKILLPIN_LISTEN=0.0.0.0
VOLUME /data
EXPOSE 8787
ENTRYPOINT ["/usr/local/bin/skillpin-server"]
