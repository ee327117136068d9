// Pipes and socket pairs. A socket of the network is a channel that never gets a peer.
/** @import { Guest } from "../guest.js" */
/** @import { Channel, Description } from "./types.js" */
import { describe, descriptorsOf, install, linked, nonblocking, vacancy } from "./descriptors.js";
import { blocked, EAGAIN, EBADF, EDESTADDRREQ, EMSGSIZE, ENOTCONN, EPIPE } from "./errno.js";
import { suspend } from "./signals.js";
import { consume, gather, scatter, totalSize } from "./vectors.js";

// WASI's file types, and wasi-libc's families.
export const pipe = 0, datagram = 5, stream = 6;
export const ipv4 = 1, ipv6 = 2, local = 3;
// The events of poll.
export const readable = 1, writable = 2, peerShut = 8, failed = 0x1000, hungUp = 0x2000;
// The flags of a send or a receive.
export const peek = 1, dontWait = 4;
export const capacity = 65536;
const atomicSize = 4096, maxDatagrams = 1024;
const receiveTimeout = 3, sendTimeout = 4;

/** @typedef {Description & { channel: Channel }} End */

/** @type {(guest: Guest, result: number, kind: number, family: number) => End} */
export function openChannel(guest, result, kind, family) {
  const fd = vacancy(guest), description = describe(guest, { role: linked, channel: { kind, family, inbox: [], size: 0, options: {} } });
  guest.put32(result, fd);
  install(guest, fd, description);
  return /** @type {End} */ (description);
}

/**
 * Of a pipe, the first end reads and the second writes.
 * @type {(guest: Guest, result: number, kind: number) => void}
 */
export function openPair(guest, result, kind) {
  // Nothing may fail between the two ends.
  guest.slice(result, 8);
  vacancy(guest, vacancy(guest) + 1);
  const first = openChannel(guest, result, kind, local), second = openChannel(guest, result + 4, kind, local);
  first.channel.peer = second.id;
  second.channel.peer = first.id;
  first.channel.shutWriting = second.channel.shutReading = kind === pipe;
}

/** @type {(guest: Guest, channel: Channel) => Channel | undefined} */
const peerOf = (guest, { peer }) => descriptorsOf(guest).descriptions.get(peer ?? 0)?.channel;

/** @type {(channel: Channel, peer: Channel | undefined) => boolean | undefined} */
const nothingMoreComes = (channel, peer) => channel.shutReading || !peer || peer.shutWriting;

/** @type {(channel: Channel, peer: Channel | undefined) => boolean | undefined} */
const nobodyReads = (channel, peer) => channel.shutWriting || !peer || peer.shutReading;

/** @type {(channel: Channel, size: number) => boolean} */
const hasRoom = ({ kind, inbox, size: held }, size) => held + size <= capacity && (kind !== datagram || inbox.length < maxDatagrams);

/** @type {(guest: Guest, end: End, flags: number, timeout: number) => never} */
function awaitChannel(guest, end, flags, timeout) {
  const deadline = guest.wait.deadline ?? guest.now() + (Number(end.channel.options[timeout]) || Infinity);
  if (end.flags & nonblocking || flags & dontWait || guest.now() >= deadline) throw EAGAIN;
  guest.block(deadline); // first, since it refuses a call that cannot wait
  guest.until = undefined;
  guest.wait.deadline = deadline;
  suspend(guest, deadline);
}

/**
 * Returns the size received and the size that there was, which of a datagram may be more.
 * @type {(guest: Guest, end: End, buffers: Uint8Array[], flags: number) => [number, number]}
 */
export function receive(guest, end, buffers, flags) {
  const { channel } = end, { kind, inbox } = channel, room = totalSize(buffers);
  if (!room && kind !== datagram) return [0, 0];
  if (kind === pipe && channel.shutReading) throw EBADF;
  if (!inbox[0]) {
    if (channel.family !== local && kind === stream) throw ENOTCONN;
    if (channel.family === local && nothingMoreComes(channel, peerOf(guest, channel))) return [0, 0];
    return awaitChannel(guest, end, flags, receiveTimeout);
  }
  const data = kind === datagram ? inbox[0] : gather(inbox, room);
  if (!(flags & peek)) {
    if (kind === datagram) inbox.shift();
    else consume(inbox, data.length);
    channel.size -= data.length;
    guest.wake();
  }
  return [scatter(buffers, data), data.length];
}

/**
 * Writes all of the buffers, in as many attempts as that takes, unless it may not wait.
 * @type {(guest: Guest, end: End, buffers: Uint8Array[], flags: number) => number}
 */
export function send(guest, end, buffers, flags) {
  const { channel } = end, { kind } = channel, peer = peerOf(guest, channel), total = totalSize(buffers);
  let written = guest.wait.written ?? 0;
  if (kind === datagram && total > capacity) throw EMSGSIZE;
  if (!total && kind !== datagram) return 0;
  if (channel.family !== local) throw kind === datagram ? EDESTADDRREQ : ENOTCONN;
  if (kind === pipe && channel.shutWriting) throw EBADF;
  try {
    if (!peer || nobodyReads(channel, peer)) throw EPIPE;
    const left = total - written, size = kind === datagram || left <= atomicSize ? left : Math.max(Math.min(left, capacity - peer.size), 1);
    if (hasRoom(peer, size)) {
      peer.inbox.push(gather(buffers, size, written));
      peer.size += size;
      written += size;
      guest.wake();
      if (written === total) return total;
    }
    return awaitChannel(guest, end, flags, sendTimeout);
  } catch (error) {
    if (error === blocked) guest.wait.written = written;
    else if (written && typeof error === "number") return written;
    throw error;
  }
}

/**
 * Returns those of the wanted events that hold, and those that need no asking.
 * @type {(guest: Guest, channel: Channel, wanted: number) => number}
 */
export function channelEvents(guest, channel, wanted) {
  if (channel.family !== local) return (wanted & writable) | (channel.kind === stream ? hungUp : 0);
  const peer = peerOf(guest, channel), isDeaf = nobodyReads(channel, peer), hasEnded = nothingMoreComes(channel, peer);
  const reading = channel.inbox.length ? readable : 0, writing = isDeaf || (peer && hasRoom(peer, atomicSize)) ? writable : 0;
  if (channel.kind === pipe) return channel.shutWriting ? (reading & wanted) | (peer ? 0 : hungUp) : (writing & wanted) | (peer ? 0 : failed);
  return ((reading | writing | (hasEnded ? readable | peerShut : 0)) & wanted) | (hasEnded && isDeaf ? hungUp : 0);
}
