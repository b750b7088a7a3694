import { createNodeHost } from "../../../src/host/node/index.ts";
import { createNodeTerminal } from "../../../src/host/node/terminal.ts";
import { probe } from "./probe.js";

void probe(createNodeHost(), createNodeTerminal());
