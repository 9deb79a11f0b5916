FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Notes are checked against their repository with git.
RUN apt-get update && apt-get install -y --no-install-recommends git && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/assets /app/assets
COPY --from=build /app/prompts /app/prompts
COPY --from=build /app/fixtures/sample /app/fixtures/sample
# A new volume takes this mode, so any user that is chosen can make a private folder in it.
RUN ln -s /app/dist/src/cli/main.js /usr/local/bin/memdream && install -d -m 1777 /state

# Every command in the container then finds the same config and state, with no flags.
ENV XDG_DATA_HOME=/state
WORKDIR /data
USER node
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["memdream", "status", "--alive"]
ENTRYPOINT ["memdream"]
CMD ["worker"]
