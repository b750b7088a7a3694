import { main } from "../../cli/main.ts";
import { createNodeHost } from "./index.ts";
import { createNodeTerminal } from "./terminal.ts";

void main(createNodeHost(), createNodeTerminal());
