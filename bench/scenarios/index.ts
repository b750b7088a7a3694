import type { Scenario } from "../scenario.ts";
import { files, memory, stdin } from "./inputs.ts";
import { map, mapMemory } from "./map.ts";
import { request, size, stream, tls } from "./requests.ts";
import { children, loop, sandbox } from "./tools.ts";

export const SCENARIOS: readonly Scenario[] = [
  size,
  request,
  tls,
  loop,
  stream,
  stdin,
  files,
  children,
  memory,
  sandbox,
  map,
  mapMemory,
];
