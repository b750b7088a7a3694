import { shell } from "../shell.ts";

type Callback = (...args: unknown[]) => void;

/** For each interval, the timer that is running now. */
const intervals = new Map<number, number>();

export function setTimeout(callback: Callback, ms?: number, ...args: unknown[]): number {
  return shell.setTimer(() => callback(...args), Math.max((ms ?? 0) | 0, 0));
}

export function setInterval(callback: Callback, ms?: number, ...args: unknown[]): number {
  const tick = (): void => {
    intervals.set(id, setTimeout(tick, ms));
    callback(...args);
  };
  const id = setTimeout(tick, ms);
  return id;
}

export function clearTimer(id: unknown): void {
  if (typeof id !== "number") return;
  shell.clearTimer(intervals.get(id) ?? id);
  intervals.delete(id);
}
