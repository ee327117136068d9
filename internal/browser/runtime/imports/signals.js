// Signals. In a browser they come only from the program's own timers.
/** @import { Syscall } from "../types.js" */
import { EINVAL, ENOSYS } from "../system/errno.js";
import { expireTimers, signalsOf, timerNow } from "../system/signals.js";

/** @type {Syscall} */
export function proc_raise() {
  throw ENOSYS;
}

/** @type {Syscall} */
export function signal_watch() {}

/** @type {Syscall} */
export function signal_nudge(guest) {
  signalsOf(guest).round++;
  guest.wake();
}

/** @type {Syscall} */
export function signal_take(guest, result) {
  const signals = signalsOf(guest);
  expireTimers(guest);
  guest.put64(result, signals.arrived);
  if (signals.arrived) signal_nudge(guest);
  signals.arrived = 0;
}

/** @type {Syscall} */
export function timer_set(guest, which, setting, result) {
  const timer = signalsOf(guest).timers[which];
  if (!timer) throw EINVAL;
  expireTimers(guest);
  const now = timerNow(guest, which), old = { ...timer };
  if (setting) {
    const [left = 0, interval = 0] = [0, 8].map((field) => Number(guest.view.getBigInt64((setting + field) >>> 0, true)));
    if (left < 0 || interval < 0) throw EINVAL;
    Object.assign(timer, { due: left && now + left, interval: left && interval });
    guest.wake(); // the waits of other threads must end in time
  }
  guest.put64(result, old.due && Math.max(old.due - now, 1));
  guest.put64(result + 8, old.interval);
}
