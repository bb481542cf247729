// The server's pages and search, with a million skills.
import { RELEASE_SERVER } from "../support/hosts/server.mjs";
import { rows } from "./registry/scale.mjs";
import { printTable } from "./table.mjs";

printTable(await rows(1_000_000, { host: "server", command: [RELEASE_SERVER] }));
