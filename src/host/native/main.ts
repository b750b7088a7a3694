import { main } from "../../cli/main.ts";
import { createNativeHost } from "./index.ts";
import { createNativeTerminal } from "./terminal.ts";

void main(createNativeHost(), createNativeTerminal());
