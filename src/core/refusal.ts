import type { Reply } from "./model.ts";

const APOLOGY =
  /^(?:(?:i'm|i am) (?:\w+ )?(?:sorry|afraid)|sorry|i apologi[sz]e|unfortunately|as an ai[^,.]*)\W+(?:but )?/;
const UNWILLING = /^i(?: can't| cannot| can not| won't| will not|(?:'m| am) (?:unable|not able|not going) to) /;
const THE_TASK =
  /^(?:assist|help(?! but| \w+ing\b)|comply|fulfil|do (?:that|this)|provide|write|create|generate|produce|engage|answer|(?:complete|continue|proceed)(?: with)? (?:that|this|your))/;
const DECLINING = /^i(?: must| have to| will)?(?: respectfully)? (?:decline|refuse)\b/;

/** Whether the provider signalled a refusal, or the answer opens by declining the task. It reads English only. */
export function isRefusal(reply: Reply): boolean {
  if (reply.stop === "refusal") return true;
  const opening = reply.message.text.slice(0, 200).trimStart().toLowerCase();
  if (!/^(?:i\b|sorry|unfortunately|as an ai)/.test(opening)) return false;
  const claim = opening.replaceAll("’", "'").replace(APOLOGY, "");
  return DECLINING.test(claim) || (UNWILLING.test(claim) && THE_TASK.test(claim.replace(UNWILLING, "")));
}
