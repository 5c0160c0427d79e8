// Serves NocoDB on loopback. Its one argument is the folder that npm installed it into.
const { createRequire } = require("node:module");
const path = require("node:path");

const installed = createRequire(path.join(process.argv[2], "package.json"));
const nocodbRequire = createRequire(installed.resolve("nocodb"));

// NocoDB loads sqlite3 at start and never uses it on PostgreSQL, so its native part is not built.
const sqlite = nocodbRequire.resolve("sqlite3");
require.cache[sqlite] = { id: sqlite, filename: sqlite, loaded: true, exports: {} };

function giveUp(error) {
  console.error(`Fatal: ${error.message}`);
  process.exit(1);
}

const { Noco } = installed("nocodb");
const app = installed("express")();
const server = app.listen(Number(process.env.PORT), "127.0.0.1", () => {
  Noco.init({}, server, app).then((routes) => app.use(routes), giveUp);
});
server.on("error", giveUp);
