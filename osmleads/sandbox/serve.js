// Serves NocoDB on loopback. Its one argument is the folder that npm installed it into.
const fs = require("node:fs");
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

// Once the sandbox's folder is deleted, `down` can no longer find this process.
setInterval(() => fs.existsSync("process.json") || giveUp(new Error("the sandbox is gone")), 5000).unref();

const { Noco } = installed("nocodb");
const app = installed("express")();
const server = app.listen(Number(process.env.PORT), "127.0.0.1", () => {
  Noco.init({}, server, app).then((routes) => app.use(routes), giveUp);
});
server.on("error", giveUp);
