/** A value that tells its watchers when it changes. */
export class Signal<T> {
  private readonly watchers = new Set<(value: T) => void>();

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set(value: T): void {
    if (value === this.current) return;
    this.current = value;
    for (const watcher of [...this.watchers]) if (this.watchers.has(watcher)) watcher(this.current);
  }

  /** Calls watcher now, and after each change until `until` aborts. */
  watch(watcher: (value: T) => void, until?: AbortSignal): void {
    this.watchers.add(watcher);
    until?.addEventListener("abort", () => this.watchers.delete(watcher));
    watcher(this.current);
  }
}
