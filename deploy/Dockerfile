# From the root of the repository: docker build -f deploy/Dockerfile -t podplan:0.1.0 .
FROM rust:1.96-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --bin podplan

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /src/target/release/podplan /usr/local/bin/podplan
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/podplan"]
