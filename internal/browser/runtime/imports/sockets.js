// Pipes and sockets. A browser has no TCP or UDP, so the network is as for a program that was granted none.
/** @import { Guest } from "../guest.js" */
/** @import { End } from "../system/channels.js" */
/** @import { Syscall } from "../types.js" */
import { capacity, datagram, ipv4, ipv6, local, openChannel, openPair, peek, pipe, receive, send, stream } from "../system/channels.js";
import { descriptionOf } from "../system/descriptors.js";
import { EACCES, EAFNOSUPPORT, EINVAL, EISCONN, ENOENT, ENOPROTOOPT, ENOTCONN, ENOTSOCK, ENOTSUP, EPROTONOSUPPORT } from "../system/errno.js";
import { pathAt } from "../system/resolve.js";
import { buffersAt } from "../system/vectors.js";
import { fd_write } from "./io.js";

// A family and a port as 16 bits each, and 16 bytes.
const addressSize = 20;
// Makes fd_send a write, which needs no socket.
const anywhere = 8;
// The options are numbered in internal/host/channel.
const typeOption = 0, firstSettable = 3, optionCount = 20;
/** @type {Record<number, number>} */
const usualOptions = { 10: capacity, 11: capacity, 14: 7200, 15: 75, 16: 9, 19: 64 };

/** @type {(guest: Guest, fd: number) => End} */
function socketOf(guest, fd) {
  const description = descriptionOf(guest, fd);
  if (!description.channel || description.channel.kind === pipe) throw ENOTSOCK;
  return /** @type {End} */ (description);
}

/** @type {(guest: Guest, fd: number) => import("../system/types.js").Channel} */
function networkSocketOf(guest, fd) {
  const { channel } = socketOf(guest, fd);
  if (channel.family === local) throw EINVAL;
  return channel;
}

/** @type {(guest: Guest, address: number, family: number) => Uint8Array} */
function putAddress(guest, address, family) {
  const bytes = guest.slice(address, addressSize).fill(0);
  bytes[0] = family;
  return bytes;
}

/** @type {Syscall} */
export const fd_pipe = (guest, result) => openPair(guest, result, pipe);

/** @type {Syscall} */
export function sock_pair(guest, kind, result) {
  if (kind !== stream && kind !== datagram) throw EPROTONOSUPPORT;
  openPair(guest, result, kind);
}

/** @type {Syscall} */
export function sock_open(guest, family, kind, result) {
  if (family !== ipv4 && family !== ipv6) throw EAFNOSUPPORT;
  if (kind !== stream && kind !== datagram) throw EPROTONOSUPPORT;
  openChannel(guest, result, kind, family);
}

/** @type {Syscall} */
export function sock_bind(guest, fd, address) {
  throw networkSocketOf(guest, fd).family === (guest.u32(address) & 0xffff) ? EACCES : EAFNOSUPPORT;
}

/** @type {Syscall} */
export const sock_connect = sock_bind;

/** @type {Syscall} */
export function sock_listen(guest, fd) {
  throw networkSocketOf(guest, fd).kind === stream ? EACCES : ENOTSUP;
}

/** @type {Syscall} */
export function sock_accept(guest, fd) {
  socketOf(guest, fd);
  throw EINVAL;
}

/** @type {Syscall} */
export function sock_shutdown(guest, fd, how) {
  const reading = 1, writing = 2, { channel } = socketOf(guest, fd);
  if (!how || how >>> 0 > (reading | writing)) throw EINVAL;
  if (channel.family !== local) throw ENOTCONN;
  channel.shutReading ||= Boolean(how & reading);
  channel.shutWriting ||= Boolean(how & writing);
  guest.wake();
}

/** @type {Syscall} */
export function sock_address(guest, fd, ofPeer, result) {
  const { family } = socketOf(guest, fd).channel;
  if (ofPeer && family !== local) throw ENOTCONN;
  putAddress(guest, result, family);
}

/** @type {Syscall} */
export function sock_option_get(guest, fd, option, result) {
  const { kind, options } = socketOf(guest, fd).channel;
  if (option >>> 0 >= optionCount) throw ENOPROTOOPT;
  guest.put64(result, option === typeOption ? kind : (options[option] ?? usualOptions[option] ?? 0));
}

/** @type {Syscall} */
export function sock_option_set(guest, fd, option, value) {
  const { options } = socketOf(guest, fd).channel;
  if (option < firstSettable || option >= optionCount) throw ENOPROTOOPT;
  if (value < 0) throw EINVAL;
  options[option] = value;
}

/** @type {Syscall} */
export function sock_recv(guest, fd, list, count, flags, result, truncated) {
  const [size, fullSize] = receive(guest, socketOf(guest, fd), buffersAt(guest, list, count), flags & peek);
  guest.put32(result, size);
  guest.view.setUint16(truncated >>> 0, Number(fullSize > size), true);
}

/** @type {Syscall} */
export function sock_receive(guest, fd, list, count, flags, result) {
  const end = socketOf(guest, fd), [size, fullSize] = receive(guest, end, buffersAt(guest, list, count), flags);
  guest.put32(result, size);
  guest.put32(result + 4, fullSize);
  putAddress(guest, result + 8, end.channel.kind === datagram ? local : 0);
}

/** @type {Syscall} */
export function fd_send(guest, fd, list, count, flags, address, result) {
  if (flags & anywhere) return fd_write(guest, fd, list, count, result);
  const end = socketOf(guest, fd), { kind, family } = end.channel;
  if (address && family === local) throw EISCONN;
  if (address && kind === datagram) throw EACCES;
  guest.put32(result, send(guest, end, buffersAt(guest, list, count), flags));
}

/** @type {Syscall} */
export const sock_send = (guest, fd, list, count, _flags, result) => fd_send(guest, fd, list, count, 0, 0, result);

/** @type {Syscall} */
export function sock_resolve(guest, nameAddress, size, addresses, room, result) {
  const name = pathAt(guest, nameAddress, size);
  if (!/^localhost\.?$/i.test(name)) throw name ? EACCES : ENOENT;
  if (room > 0) putAddress(guest, addresses, ipv4).set([127, 0, 0, 1], 4);
  if (room > 1) putAddress(guest, addresses + addressSize, ipv6)[addressSize - 1] = 1;
  guest.put32(result, Math.min(room, 2));
}
