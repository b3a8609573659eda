import { setTimeout as sleep } from "node:timers/promises";

export interface WaitOptions {
  /** Generous by default, so that a loaded machine does not fail a test. */
  timeoutMs?: number;
  intervalMs?: number;
}

type Falsy = undefined | null | false | "" | 0;

/** Calls `probe` until it returns something truthy, and returns that. A throw counts as "not yet". */
export async function waitFor<T>(
  what: string,
  probe: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = 180_000, intervalMs = 200 }: WaitOptions = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    let cause: unknown;
    try {
      const found = await probe();
      if (found) return found;
    } catch (error) {
      cause = error;
    }
    if (Date.now() >= deadline) throw new Error(`timed out waiting for ${what}`, { cause });
    await sleep(intervalMs);
  }
}
