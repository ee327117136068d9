// The saved state behind WASI. Things that are shared refer to each other by number.

/** What open or pipe makes, and duplicated descriptors share. */
export interface Description {
  id: number;
  role: number;
  /** WASI's fdflags. */
  flags: number;
  /** How many descriptors refer to it. */
  users: number;
  isPreopen?: boolean;
  file?: OpenFile;
  channel?: Channel;
}

export interface OpenFile {
  inode: number;
  offset: number;
  reads: boolean;
  writes: boolean;
  /** A directory's names and inodes, as they were when its reading began. */
  listing?: { name: string; inode: number; kind: number }[];
  /** The type of flock's lock. */
  lock?: number;
}

/** One end of a pipe or of a socket pair, or a socket of the network. */
export interface Channel {
  kind: number;
  family: number;
  /** The other end's Description.id. */
  peer?: number;
  inbox: Uint8Array[];
  size: number;
  shutReading?: boolean;
  shutWriting?: boolean;
  options: Record<number, bigint>;
}

export interface Descriptors {
  /** Gives the Description.id of each descriptor. */
  table: Map<number, number>;
  descriptions: Map<number, Description>;
  lastID: number;
}

export interface Node {
  inode: number;
  kind: number;
  mode: number;
  links: number;
  opens: number;
  size: number;
  accessed: bigint;
  modified: bigint;
  changed: bigint;
  /** The contents, and zeros after them. */
  data?: Uint8Array;
  /** Counts the changes to the contents. */
  revision?: number;
  /** Where the contents are among the preloaded ones, until the first write. */
  packed?: number;
  /** The place of a lazy file in the build's list. */
  lazy?: number;
  /** What a symbolic link holds. */
  target?: string;
  children?: Map<string, number>;
  parent?: number;
}

export interface Tree {
  nodes: Map<number, Node>;
  lastInode: number;
  /** The bytes in files that the program has written. */
  used: number;
}

/** Where a path leads. Its last name need not exist. */
export interface Place {
  dir: Node;
  /** Is empty if the path ends in "." or "..". */
  name: string;
  node?: Node;
  /** Whether the path ends in a slash. */
  wantsDir?: boolean;
}
