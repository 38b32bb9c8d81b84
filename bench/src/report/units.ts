const threeDigits = (value: number): string => (value >= 99.95 ? value.toFixed(0) : value.toPrecision(3));

export const duration = (milliseconds: number): string =>
  milliseconds < 0.9995 ? `${threeDigits(milliseconds * 1000)} µs` : `${threeDigits(milliseconds)} ms`;

export const times = (ratio: number): string => `${ratio < 1 ? ratio.toFixed(2) : threeDigits(ratio)}x`;

export const percent = (share: number): string => `${(share * 100).toFixed(0)}%`;

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(0)} MB`;

export const billions = (count: number): string => threeDigits(count / 1e9);
