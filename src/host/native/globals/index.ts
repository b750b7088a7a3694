// The web globals that QuickJS lacks. The shell runs this entry before any other code.
import { AbortController, AbortSignal } from "./abort.ts";
import { TextDecoder, TextEncoder } from "./text.ts";
import { clearTimer, setInterval, setTimeout } from "./timers.ts";
import { URL } from "./url.ts";
import { URLSearchParams } from "./url-search-params.ts";

Object.assign(globalThis, {
  AbortController,
  AbortSignal,
  TextDecoder,
  TextEncoder,
  URL,
  URLSearchParams,
  setTimeout,
  setInterval,
  clearTimeout: clearTimer,
  clearInterval: clearTimer,
});
