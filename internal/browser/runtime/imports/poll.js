// Sleeps, and waits for descriptors.
/** @import { Guest } from "../guest.js" */
/** @import { Syscall } from "../types.js" */
import { channelEvents, hungUp, readable, writable } from "../system/channels.js";
import { descriptionOf, findDescription, maxDescriptors, readsInput, stderr, stdin, stdout } from "../system/descriptors.js";
import { EBADF, EINVAL } from "../system/errno.js";
import { pendingInput } from "../system/input.js";
import { suspend } from "../system/signals.js";
import { nodeAt } from "../system/tree.js";

const subscriptionSize = 48, eventSize = 32, pollEntrySize = 8;
const clockEvent = 0, writeEvent = 2;
const realtime = 0, lastClock = 3, absoluteTime = 1;
const notOpen = 0x4000;

/**
 * Returns those of the wanted events that hold. A file has all.
 * @type {(guest: Guest, fd: number, wanted: number) => number}
 */
function eventsOf(guest, fd, wanted) {
  const description = findDescription(guest, fd);
  if (!description) return notOpen;
  const { role, channel } = description;
  if (HAS_CHANNELS && channel) return channelEvents(guest, channel, wanted);
  if (!readsInput(description)) return wanted & (role === stdout || role === stderr ? writable : readable | writable);
  const { size, hasEnded } = pendingInput(guest);
  const reading = wanted & readable && (size || hasEnded) ? readable | (hasEnded ? hungUp : 0) : 0;
  return reading | (role === stdin ? 0 : wanted & writable);
}

/** @type {(guest: Guest, fd: number) => number} */
function readableSize(guest, fd) {
  const description = descriptionOf(guest, fd), { file, channel } = description;
  if (HAS_FILES && file) return Math.max(nodeAt(guest, file.inode).size - file.offset, 0);
  return readsInput(description) ? pendingInput(guest).size : (channel?.size ?? 0);
}

/**
 * Returns the monotonic time at which a subscription to a clock is due.
 * @type {(guest: Guest, subscription: number) => number}
 */
function deadlineOf(guest, subscription) {
  const { wait, view } = guest, timeout = view.getBigUint64(subscription + 24, true);
  if (!(guest.u32(subscription + 40) & absoluteTime)) return wait.start + Number(timeout);
  if (guest.u32(subscription + 16) !== realtime) return Number(timeout);
  return wait.start + Number(timeout - (wait.wall ??= guest.wall()));
}

/** @type {Syscall} */
export function poll_oneoff(guest, list, results, count, result) {
  if (!count || count >>> 0 > 4 * maxDescriptors) throw EINVAL;
  const { wait } = guest, now = guest.now(), isFirst = wait.start === undefined;
  wait.start ??= now;
  let until = Infinity, onlySleeps = true;
  const events = [];
  for (let at = list >>> 0; count--; at += subscriptionSize) {
    const type = guest.u32(at + 8) & 255, fd = guest.u32(at + 16), name = guest.view.getBigInt64(at, true);
    if (type > writeEvent) throw EINVAL;
    if (type === clockEvent) {
      const deadline = fd > lastClock ? 0 : deadlineOf(guest, at);
      until = Math.min(until, deadline);
      if (deadline <= now) events.push([name, fd > lastClock ? EINVAL : 0, 0, 0]);
      continue;
    }
    onlySleeps = false;
    // The types of events are numbered as poll's bits are.
    const found = eventsOf(guest, fd, type), errno = found & notOpen ? EBADF : 0;
    if (found) events.push([name, errno | (type << 16), found & readable && readableSize(guest, fd), found & hungUp && 1]);
  }
  // Even a sleep of no time is a place to stop.
  if (!events.length || (onlySleeps && isFirst)) suspend(guest, until);
  events.forEach((event, i) => event.forEach((field, j) => guest.put64(results + i * eventSize + 8 * j, field)));
  guest.put32(result, events.length);
}

/** @type {Syscall} */
export function fd_poll(guest, list, count, timeout, result) {
  if (count >>> 0 > 4 * maxDescriptors) throw EINVAL;
  const { wait } = guest, isFirst = wait.deadline === undefined;
  wait.deadline ??= timeout < 0 ? Infinity : guest.now() + Number(timeout);
  const answers = Array.from({ length: count }, (_, i) => {
    const fd = guest.u32(list + i * pollEntrySize) | 0;
    return fd < 0 ? 0 : eventsOf(guest, fd, guest.u32(list + i * pollEntrySize + 4) & 0xffff);
  });
  const ready = answers.filter(Boolean).length;
  if (!ready && (guest.now() < wait.deadline || (!count && isFirst))) suspend(guest, wait.deadline);
  answers.forEach((events, i) => guest.view.setUint16((list >>> 0) + i * pollEntrySize + 6, events, true));
  guest.put32(result, ready);
}
