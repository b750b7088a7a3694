import { createNativeHost } from "../../../src/host/native/index.ts";
import { createNativeTerminal } from "../../../src/host/native/terminal.ts";
import { probe } from "./probe.js";

void probe(createNativeHost(), createNativeTerminal());
