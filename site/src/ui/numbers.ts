/** Writes a count as 12,345. toLocaleString would load the browser's locale data, which holds up the first result. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}
