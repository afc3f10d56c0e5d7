# From the repository's root: docker build -f deploy/Dockerfile -t quorate .
FROM node:26-slim AS build
WORKDIR /source
COPY . .
RUN mkdir /package && npm pack --pack-destination /package
RUN npm install --global --prefix /opt/quorate /package/quorate-*.tgz

FROM node:26-slim
COPY --from=build /opt/quorate /opt/quorate
RUN install -d -o node -g node -m 700 /data /keys
ENV PATH=/opt/quorate/bin:$PATH \
    QUORATE_DATA_DIR=/data \
    QUORATE_HTTP_HOST=0.0.0.0 \
    QUORATE_LOG_FORMAT=json
USER node
WORKDIR /data
VOLUME /data
EXPOSE 2181 8080
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["quorate"]
CMD ["start", "--host", "0.0.0.0"]
