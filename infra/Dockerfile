# One image for every role. From the repository's root: docker build -f infra/Dockerfile -t pagemill .
# With `--target browser` it has Chromium too, for a worker that renders.
FROM node:22-alpine AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/build.mjs --no-types
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-alpine AS plain
ENV NODE_ENV=production
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/dist /app/dist
RUN ln -s /app/dist/pagemill.js /usr/local/bin/pagemill && install -d -o node -g node /data
# The image's `node` user, by number, so that Kubernetes can see that it is not root.
USER 1000:1000
WORKDIR /data
EXPOSE 9464
ENTRYPOINT ["pagemill"]
CMD ["--help"]

FROM plain AS browser
USER root
RUN apk add --no-cache chromium font-dejavu
USER 1000:1000
# Chromium writes to its home, and only /tmp need be writable.
ENV HOME=/tmp

# The last stage is the default.
FROM plain
