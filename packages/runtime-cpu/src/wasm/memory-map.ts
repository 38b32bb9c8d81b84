export const PAGE_BYTES = 65536;
export const MAX_PAGES = 65536;

/** Holds the memory's size in pages, for threads whose own idea of it is out of date. */
export const PAGE_COUNT_ADDRESS = 0;

/**
 * No region lies this close to address 0, to 2^31 or to 2^32. So a pointer that strays less than this from its region
 * neither wraps nor changes sign, and signed comparisons of pointers hold all the way up.
 */
export const MARGIN_BYTES = 1 << 20;

/** Readable bytes after every region, so that a partial load can load whole vectors. */
export const PADDING_BYTES = 64;

/** A program's handle is the address of this record. The serial number tells apart programs that had one address. */
export const CODE_RECORD = { serial: 0, length: 4, module: 8 } as const;
